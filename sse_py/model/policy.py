"""Every threshold between the networks' evidence and a verdict. It is the model's policy.json."""

from collections.abc import Iterable

from pydantic import BaseModel, ConfigDict

from sse_py.core.rubric import WRONG_PHONE_BELOW


class Policy(BaseModel):
    """The recipe fits the limits for audio, novelty, doubt and wrong sounds, and stalls' costs.

    The others were set on training speakers.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    sure_match: float = 4.0
    """Log odds above which a reading is so plain that it is not checked for speech or language."""
    plain_match: float = 10.0
    """A passage's true transcript mostly passes this."""
    borderline_match: float = -2.0
    fair_score: float = -0.1
    """A near miss that still scores over this, of -1 to 1, is mostly a true reading."""
    short_prompt_phones: int = 8
    allowance: float = 0.25
    """Log odds for each phone under that many, since one wrong sound is much of a word alone."""
    min_english: float = 0.05
    """Low, since Whisper often half takes accented English for the speaker's first language."""
    language_seconds: float = 3.0
    """Of speech, for a doubtful reading's language to be checked. A few words may pass for any."""
    clipped_share: float = 0.03
    noise_level: float = -17.0
    """In dB against the loud speech."""
    unfamiliar_above: float = 2.0
    excusing_novelty: float = 3.0
    """Only past this may the sound be why a reading fails the prompt check."""
    good_score: float = 0.6
    """Damage seldom lifts a score past this, so such speech stands however new its sound."""
    min_answer_words: int = 5
    min_speech_share: float = 0.3
    min_silent_seconds: float = 5.0
    """An answer is mostly silence if it has less speech than that share, and this much else."""
    doubt_percentiles: list[float] = [0.0] * 101
    """Of the main aspect's std, on speakers that the scorer did not learn from."""

    stall_costs: dict[str, float] = {}
    """By aspect, what raters take off for hesitation. It prices gaps too long to be learnt."""
    filler_odds: float = 1.5
    other_voice_cost: float = 3.0
    """Log odds against another voice's breaking into a reading, and against each further word."""
    told_misfit: float = 2.0
    """In nats a frame."""
    reader_share: float = 0.8
    rival_share: float = 0.3
    """Both are of the words that the leading voice tries."""
    transcript_skip: float = 20.0
    """The cost of each phone, for a word of a transcript that fluent speech has swallowed."""

    sure_choice: float = 0.7
    mispronounced_below: float = 7.0
    wrong_sound_above: float = 0.5
    """The listener's probability that a sound was another, was dropped or was added."""
    misread_above: float = 0.9
    """The same in a timed reading, which counts misread words and not an accent."""

    def allowance_for(self, phones: int) -> float:
        return self.allowance * max(self.short_prompt_phones - phones, 0)

    def is_marked_down(self, word: float, phones: Iterable[float]) -> bool:
        """Whether raters would call a word wrong, given its accuracy and its phones'."""
        return (
            round(word, 1) < self.mispronounced_below or round(min(phones), 2) < WRONG_PHONE_BELOW
        )
