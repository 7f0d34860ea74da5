"""Why a status is not `scored`, and warnings. Programs may rely on the codes."""

from collections.abc import Sequence

from sse_py.assess.assessment import Reason
from sse_py.core.errors import RecordingError
from sse_py.core.files import storable
from sse_py.text.prompt import Prompt, bare
from sse_py.text.syllables import word_ipa

NO_SPEECH = Reason(code="no_speech", message="No speech was heard. Check the microphone.")
OFF_PROMPT = Reason(code="off_prompt", message="The speech is not a reading of this prompt.")
WEAK_MATCH = Reason(code="weak_match", message="The speech may not be a reading of this prompt.")
UNCERTAIN = Reason(code="uncertain", message="The score is among the most doubtful.")
CLIPPED = Reason(code="clipped", message="The audio is clipped. Record at a lower gain.")
NOISY = Reason(code="noisy", message="The audio is noisier than the model's training speech.")
NOT_ENGLISH = Reason(code="not_english", message="The speech does not sound like English.")
UNCLEAR = Reason(code="unclear", message="The transcript does not fit the sounds that were heard.")
OTHER_VOICE = Reason(
    code="other_voice", message="Another voice reads much of the text. Check whose reading this is."
)
TOO_LITTLE_SPEECH = Reason(
    code="too_little_speech", message="The answer is too short to judge, or is mostly silence."
)
ENDED_EARLY = Reason(
    code="ended_early",
    message="The recording stops before the time is up, with words still unread.",
)
CUT_OFF = Reason(code="cut_off", message="The recording starts or ends in the middle of a word.")
UNFINISHED = Reason(
    code="unfinished", message="The reading stops before the end, which lowers its scores."
)
UNFAMILIAR = Reason(code="unfamiliar", message="The sound is unlike the model's training speech.")
TRANSCRIBED = Reason(
    code="transcribed", message="No text was given, so the speech is scored against a transcript."
)


def reason_for(error: RecordingError) -> Reason:
    return Reason(code=error.code, message=storable(str(error)))


def prompt_warnings(prompts: Sequence[Prompt]) -> list[Reason]:
    words = (word for prompt in prompts for word in prompt.words)
    usual = {bare(w.text): w.forms[w.pronunciations[0]] for w in words if w.guessed}
    guessed = {word: f"/{' '.join(map(word_ipa, form))}/" for word, form in usual.items()}
    warnings = [
        ("guessed_pronunciation", f"'{word}' is not in the dictionary; it is taken to be {phones}.")
        for word, phones in guessed.items()
    ] + [
        ("ignored_word", f"'{word}' is not English, and was not assessed.")
        for word in dict.fromkeys(word for prompt in prompts for word in prompt.ignored)
    ]
    return [Reason(code=code, message=message) for code, message in warnings]
