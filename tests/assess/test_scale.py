"""The top of the scale, on natives whom the model never heard."""

import numpy as np
import pytest

from sse_py.audio.decode import load_audio
from sse_py.tables.table import read_table
from tests.speech import RATE, real_speech


@pytest.fixture(scope="module")
def readings(scorer):
    rows = read_table(real_speech("arctic", "table")).rows[::50]
    takes = [(load_audio(row.audio), row.get("text")) for row in rows]
    return [(own, scorer.score(own, text, sample_rate=RATE)) for own, text in takes]


def mean_of(aspect, results):
    return np.mean([result.scores[aspect].value for result in results])


def test_a_native_earns_nearly_full_marks(readings):
    assert mean_of("total", [clean for _, clean in readings]) > 9.4


def test_a_natives_wrong_words_lower_accuracy(scorer, readings):
    def misread(samples, clean):
        words = [[p.phone for p in w.phones if p.phone] for w in clean.words if w.in_prompt]
        for phones in sorted(words, key=len)[-3:]:
            phones[0] = "SH" if phones[0] == "K" else "K"
        return scorer.score(samples, phones=" | ".join(map(" ".join, words)), sample_rate=RATE)

    wrong = mean_of("accuracy", [misread(*reading) for reading in readings])
    assert wrong < mean_of("accuracy", [clean for _, clean in readings]) - 0.6


def test_a_natives_pauses_lower_fluency(scorer, readings):
    def halting(samples, clean):
        cuts = [round(word.start * RATE) for word in clean.words[1:4]]
        parts = [np.pad(part, (0, RATE)) for part in np.split(samples, cuts)]
        return scorer.score(np.concatenate(parts), clean.text, sample_rate=RATE)

    paused = mean_of("fluency", [halting(*reading) for reading in readings])
    assert paused < mean_of("fluency", [clean for _, clean in readings]) - 0.6
