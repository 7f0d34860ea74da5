"""An interpolated Witten-Bell n-gram, written as ARPA."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

Gram = tuple[str, ...]
BEGIN, END = "<s>", "</s>"
NEVER = -99.0


def arpa_lines(
    sentences: Iterable[Sequence[str]], vocabulary: Sequence[str], order: int, min_count: int = 2
) -> Iterator[str]:
    """Every word of `vocabulary` is possible. Longer grams under `min_count` are left out."""
    followers: dict[Gram, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        words = (BEGIN, *sentence, END)
        for end in range(1, len(words)):
            for start in range(max(end - order + 1, 0), end + 1):
                followers[words[start:end]][words[end]] += 1

    counts = followers.pop((), Counter())
    total = counts.total() + len(vocabulary) + 1
    probability: dict[Gram, float] = {(w,): (counts[w] + 1) / total for w in [*vocabulary, END]}
    backoff: dict[Gram, float] = {}
    for history in sorted(followers, key=len):
        counts = followers[history]
        kept = {word: count for word, count in counts.items() if count >= min_count}
        if kept:
            # What the dropped grams held goes to the shorter history too.
            total = counts.total() + len(counts)
            backoff[history] = 1 - sum(kept.values()) / total
            for word, count in kept.items():
                shorter = probability[(*history[1:], word)]
                probability[(*history, word)] = count / total + backoff[history] * shorter

    logs = {(BEGIN,): NEVER, **{gram: math.log10(p) for gram, p in probability.items()}}
    by_order = [[gram for gram in logs if len(gram) == n] for n in range(1, order + 1)]
    yield "\\data\\"
    yield from (f"ngram {n}={len(grams)}" for n, grams in enumerate(by_order, 1) if grams)
    for n, grams in enumerate(filter(None, by_order), 1):
        yield f"\n\\{n}-grams:"
        for gram in grams:
            weight = f"\t{math.log10(backoff[gram]):.6f}" if gram in backoff else ""
            yield f"{logs[gram]:.6f}\t{' '.join(gram)}{weight}"
    yield "\n\\end\\"
