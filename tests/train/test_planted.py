import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sse_py.tables.utterance import Utterance, Word
from sse_py.train.planted import plant_errors

WORDS = [Word(text, [tuple(text)], 10, [2] * len(text)) for text in ("BL", "STRM", "N")]


@given(st.integers(0, 999))
def test_exactly_the_changed_phones_are_labelled_wrong(seed):
    utterance = Utterance("a", "", "", "ann", "train", words=WORDS, ratings={"total": 9})
    planted = plant_errors(utterance, np.random.default_rng(seed))
    assert not planted.ratings
    assert sum(word.accuracy < 7 for word in planted.words) == 2
    for old, new in zip(WORDS, planted.words, strict=True):
        said = [*old.pronunciations[0], None]
        same = [phone == said[place] for place, phone in enumerate(new.pronunciations[0])]
        assert new.phone_accuracy == [2 * is_same for is_same in same]
