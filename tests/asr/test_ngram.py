import pytest
from hypothesis import given
from hypothesis import strategies as st

from sse_py.train.asr.ngram import arpa_lines

VOCABULARY = list("abcd")
sentences = st.lists(st.lists(st.sampled_from("abc"), max_size=8), min_size=1, max_size=12)


def probability(entries, history, word):
    if (*history, word) in entries:
        return 10 ** entries[(*history, word)][0]
    return 10 ** entries.get(history, (0, 0))[1] * probability(entries, history[1:], word)


@given(sentences, st.lists(st.sampled_from(VOCABULARY), max_size=2))
def test_every_history_has_a_distribution(text, history):
    rows = [line.split("\t") for line in arpa_lines(text, VOCABULARY, 3) if "\t" in line]
    entries = {tuple(r[1].split()): (float(r[0]), float(r[2]) if r[2:] else 0) for r in rows}
    total = sum(probability(entries, tuple(history), word) for word in [*VOCABULARY, "</s>"])
    assert total == pytest.approx(1, abs=1e-4)
