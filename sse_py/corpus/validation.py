"""Find every problem of a corpus at once, before any long work."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from sse_py.audio.decode import load_audio
from sse_py.core.errors import RecordingError
from sse_py.core.files import file_digest
from sse_py.core.frames import SAMPLE_RATE
from sse_py.core.progress import track
from sse_py.core.rubric import PHONE_SCALE, WORD_SCALE
from sse_py.core.threads import side_by_side
from sse_py.tables.corpus import Corpus
from sse_py.tables.utterance import Skipped, Utterance, Word, speech_digest
from sse_py.text.lexicon import Lexicon
from sse_py.text.prompt import bare, parse_prompt

NO_WORDS = "It has no text, and no English word was heard in it."


@dataclass
class Findings:
    """`faults` stop the run, `skipped` recordings are left out, and `guessed` words are kept."""

    faults: list[str]
    usable: list[Utterance] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    guessed: dict[str, str] = field(default_factory=dict)


def audio_digest(utterance: Utterance) -> str:
    """Empty for a file that cannot be read, which validation then reports."""
    path = Path(utterance.audio)
    try:
        return speech_digest(file_digest(path), utterance.perturbation) if path.is_file() else ""
    except OSError:
        return ""


def validate(corpus: Corpus, lexicon: Lexicon) -> Findings:
    findings = Findings([*corpus.faults, *_clashes(corpus), *_ratings_off_scale(corpus)])
    paths = dict.fromkeys(utterance.audio for utterance in corpus.utterances)
    lengths = dict(
        zip(track(paths, "checking recordings"), side_by_side(_duration, paths), strict=True)
    )
    for utterance in corpus.utterances:
        place, duration = corpus.place(utterance), lengths[utterance.audio]
        causes = [duration] if isinstance(duration, str) else []
        try:
            typed = (
                []
                if utterance.words
                else parse_prompt(utterance.text, lexicon, utterance.phones).words
            )
        except RecordingError as error:
            causes.append(NO_WORDS if utterance.is_transcript else str(error))
            typed = []
        for word in typed:
            if word.guessed:
                guess = f"{' '.join(word.pronunciations[0])} ({place})"
                findings.guessed.setdefault(bare(word.text).lower(), guess)
        if causes or isinstance(duration, str):
            findings.skipped.append(Skipped(utterance.id, utterance.split, " ".join(causes)))
            continue
        words = utterance.words or [Word(word.text, word.pronunciations) for word in typed]
        digest = audio_digest(utterance)
        findings.usable.append(replace(utterance, words=words, duration=duration, digest=digest))
    return findings


def _duration(audio: str) -> float | str:
    """In seconds, or why the audio cannot be used."""
    try:
        return len(load_audio(audio)) / SAMPLE_RATE
    except RecordingError as error:
        return f"{Path(audio).name}: {error}"


def _clashes(corpus: Corpus) -> Iterator[str]:
    counts = Counter(utterance.id for utterance in corpus.utterances)
    yield from (f"{key}: this id is used {n} times" for key, n in counts.items() if n > 1)
    splits: dict[str, dict[str, str]] = defaultdict(dict)
    for utterance in corpus.utterances:
        splits[utterance.speaker].setdefault(utterance.split, corpus.place(utterance))
    for speaker, places in splits.items():
        if len(places) > 1:
            where = " and ".join(f"{split} ({place})" for split, place in places.items())
            yield f"speaker {speaker} is in {where}; a speaker may be in one split only"


def _ratings_off_scale(corpus: Corpus) -> Iterator[str]:
    if corpus.rubric is None:
        return
    for utterance in corpus.utterances:
        rated = [(name, value, corpus.rubric.scale) for name, value in utterance.ratings.items()]
        for word in utterance.words:
            if word.accuracy is not None:
                rated.append((f"the word {word.text}", word.accuracy, WORD_SCALE))
            rated += [
                (f"a phone of {word.text}", v, PHONE_SCALE) for v in word.phone_accuracy or []
            ]
        for name, value, scale in rated:
            if not scale.low <= value <= scale.high:
                yield f"{corpus.place(utterance)}: {scale.complaint(name, value)}"
