"""Fit the prompt check, on true and false pairs of speech and prompt."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from sse_py.asr.alignment import Alignment
from sse_py.asr.prompt_graph import Words, is_optional
from sse_py.assess.part import Part
from sse_py.assess.timeline import Timeline
from sse_py.core.config import AlignConfig
from sse_py.core.files import seed_of
from sse_py.core.progress import track
from sse_py.core.rubric import Rubric
from sse_py.features.heard import Heard
from sse_py.model.prompt_match import PromptMatch, match_evidence
from sse_py.tables.utterance import Utterance
from sse_py.text.phones import without_stress
from sse_py.text.prompt import PromptWord
from sse_py.train.listener.near_misses import KINDS, any_miss
from sse_py.train.other_prompts import OtherPrompts

MAX_EXCERPT_WORDS = 3


def _readers_part(words: Words, heard: Heard, costs: AlignConfig) -> tuple[Heard, Alignment]:
    """As scoring finds it. What is left of a wrong reading without its talk fits better."""
    prompt = [
        PromptWord("", 0, {way: (way,) for way in ways if way}, optional=is_optional(ways))
        for ways in words
    ]
    return Part.of(Timeline.of(prompt, heard, np.zeros((0, 2), int), costs)).alone(heard)


def evidence_for(words: Words, heard: Heard, costs: AlignConfig) -> np.ndarray | None:
    own, alignment = _readers_part(words, heard, costs)
    return match_evidence(words, alignment, own)


def fit_prompt_check(
    utterances: Sequence[Utterance],
    sound_of: Callable[[str], Heard],
    costs: AlignConfig,
    rubric: Rubric,
    refusal_rate: float,
    seed: int,
) -> PromptMatch:
    """The threshold is even odds, or lower if that refuses too many readings of a fair rating."""
    others, pairs, fair = OtherPrompts(utterances), [], []
    for utterance in track(utterances, "true and false prompts"):
        words, own_seed = utterance.pronunciations, seed_of(seed, utterance.id)
        sound, other = sound_of(utterance.id), others.draw(utterance, own_seed)
        read, alignment = _readers_part(words, sound, costs)
        if (own := match_evidence(words, alignment, read)) is None:
            continue
        pairs += [(own, True), (evidence_for(other, sound, costs), False)]
        if rubric.is_upper_half(utterance.ratings):
            fair.append(own)
            harder = _harder_pairs(words, other, read, alignment, own_seed)
            pairs += [(evidence_for(prompt, part, costs), truth) for prompt, part, truth in harder]
    evidence, is_reading = map(np.array, zip(*(p for p in pairs if p[0] is not None), strict=True))
    mean, spread = evidence.mean(0), evidence.std(0) + 1e-3
    model = LogisticRegression(class_weight="balanced").fit((evidence - mean) / spread, is_reading)
    weights = model.coef_[0] / spread
    bias = model.intercept_[0] - mean @ weights
    kept = np.stack(fair) if fair else evidence[is_reading]
    lowest = np.quantile(kept @ weights + bias, refusal_rate)
    return PromptMatch(weights=weights.tolist(), bias=bias - min(lowest, 0))


def _harder_pairs(
    words: Words, other: Words, sound: Heard, alignment: Alignment, seed: int
) -> Iterator[tuple[Words, Heard, bool]]:
    """Prompts with their speech, and whether they match, beyond whole sentences.

    Without these, an unfinished reading, added talk, a short prompt or one wrong sound in it would
    pass for a wrong prompt.
    """
    rng = np.random.default_rng(seed)
    unfinished, talks_on = [*words, *other], words[: max(len(words) // 3, 2)]
    yield (unfinished if rng.random() < 0.5 else talks_on), sound, True
    first, count = int(rng.choice(alignment.words)), int(rng.integers(1, MAX_EXCERPT_WORDS + 1))
    spans = alignment.spans[(alignment.words >= first) & (alignment.words < first + count)]
    excerpt = sound.at(slice(spans[0, 2], spans[-1, 3]))
    yield words[first : first + count], excerpt, True
    yield other[-count:], excerpt, False
    near_miss = without_stress(any_miss(words[first][0], str(rng.choice(KINDS)), rng))
    yield [[near_miss], *words[first + 1 : first + count]], excerpt, True
