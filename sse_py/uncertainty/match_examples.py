"""True and false pairs of speech and prompt, for the prompt check to learn from."""

from collections.abc import Iterator

import numpy as np

from sse_py.asr.alignment import Alignment
from sse_py.asr.prompt_graph import Words
from sse_py.asr.search import align_reading
from sse_py.asr.tdnn import Acoustics
from sse_py.core.config import AlignConfig
from sse_py.uncertainty.prompt_match import match_evidence

MAX_EXCERPT_WORDS = 3


def evidence_for(words: Words, acoustics: Acoustics, costs: AlignConfig) -> np.ndarray | None:
    alignment = align_reading(words, acoustics.chain, costs)
    return match_evidence(alignment, acoustics.posteriors)


def harder_pairs(
    words: Words, other: Words, acoustics: Acoustics, alignment: Alignment, seed: int
) -> Iterator[tuple[Words, Acoustics, bool]]:
    """Prompts with their speech, and whether they match, beyond whole sentences.

    Without these, an unfinished reading, added talk or a short prompt would pass for a wrong one.
    """
    rng = np.random.default_rng(seed)
    unfinished, talks_on = [*words, *other], words[: max(len(words) // 3, 2)]
    yield (unfinished if rng.random() < 0.5 else talks_on), acoustics, True
    first, count = int(rng.choice(alignment.words)), int(rng.integers(1, MAX_EXCERPT_WORDS + 1))
    spans = alignment.spans[(alignment.words >= first) & (alignment.words < first + count)]
    frames = slice(spans[0, 2], spans[-1, 3])
    excerpt = Acoustics(acoustics.chain[frames], acoustics.posteriors[frames])
    yield words[first : first + count], excerpt, True
    yield other[-count:], excerpt, False
