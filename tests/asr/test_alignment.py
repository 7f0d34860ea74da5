import itertools
import threading
from concurrent.futures import CancelledError

import numpy as np
import pytest

from sse_py.asr.prompt_graph import NO_WORD, reading_graph
from sse_py.asr.search import align_reading, find_said
from sse_py.core.cancelling import cancelled_by
from sse_py.core.config import AlignConfig
from sse_py.text.phones import PHONES
from tests.asr.helpers import heard, words_of

PROMPT = "DH AH | D AO G | R AE N | HH OW M"


def align(said, prompt=PROMPT, frames=6):
    return align_reading(words_of(prompt), heard(said, frames), AlignConfig())


def test_a_clean_reading_gets_its_true_spans():
    alignment = align("SIL DH AH D AO G SIL R AE N HH OW M SIL")
    assert [PHONES[p] for p in alignment.phones] == PROMPT.replace("|", "").split()
    assert alignment.starts.tolist() == [6, 12, 18, 24, 30, 42, 48, 54, 60, 66, 72]
    assert (alignment.ends - alignment.starts == 6).all()
    assert not len(alignment.extras)


@pytest.mark.parametrize(
    ("said", "words"),
    [("DH AH D AO G HH OW M", [0, 1, 3]), ("R AE N HH OW M", [2, 3]), ("DH AH D AO G SIL", [0, 1])],
)
def test_words_that_were_not_said_are_skipped(said, words):
    assert np.unique(align(said).words).tolist() == words


def test_a_word_with_every_phone_wrong_is_not_omitted():
    alignment = align("DH AH S IY SH R AE N HH OW M", frames=12)
    assert np.unique(alignment.words).tolist() == [0, 1, 2, 3]


def test_the_last_attempt_at_a_repeated_word_counts():
    alignment = align("DH AH D AO G SIL D AO G R AE N HH OW M")
    assert alignment.extras.tolist() == [[1, 12, 30]]
    assert alignment.starts[alignment.words == 1][0] == 36


def among_talk(posteriors):
    words, no_fillers = words_of(PROMPT), np.zeros((0, 2), int)
    return find_said(words, posteriors, posteriors, no_fillers, AlignConfig()).alignment(words)


def test_talk_supplies_and_repeats_no_word_though_it_has_some():
    talk = "S IY Z UW HH OW M " * 20
    posteriors = heard(f"{talk} SIL DH AH D AO G R AE N SIL {talk}", frames=10)
    found = among_talk(posteriors)
    assert (found.starts[0], found.ends[-1], found.words[-1]) == (1410, 1490, 2)
    assert found.extras[:, 0].tolist() == [NO_WORD, NO_WORD]


def test_a_weak_reading_is_found_beside_a_better_one_and_talk_alone_has_none():
    said = "DH AH D UW G L AE N HH OW M SIL DH AH D AO G R AE N HH OW M"
    found = among_talk(heard(said, frames=10))
    assert [word for word in found.extras[:, 0] if word != NO_WORD] == [0, 1, 2, 3]
    assert not len(among_talk(heard("S IY Z UW SIL " * 9, frames=10)).spans)


def test_a_second_reading_starts_again_without_words_that_nobody_said():
    words = [f"{first} {vowel}" for first in "KSM" for vowel in ("IY", "AA", "UW")]
    posteriors = heard(" SIL ".join([" ".join(words)] * 2), frames=10)
    said = find_said(
        words_of("|".join(words)), posteriors, posteriors, np.zeros((0, 2), int), AlignConfig()
    )
    assert [own[0][0] for own in said.tries] == [*range(9)] * 2


def test_a_reader_may_go_back_for_a_skipped_word_after_long_talk():
    talk = "S IY Z UW " * 8
    alignment = align(f"DH AH R AE N SIL {talk} SIL D AO G R AE N HH OW M")
    assert np.unique(alignment.words).tolist() == [0, 1, 2, 3]
    assert alignment.extras[:, 0].tolist() == [2, NO_WORD]


def test_a_doubled_consonant_stays_two_phones():
    alignment = align("N AY T T AY M", "N AY T | T AY M")
    assert [PHONES[p] for p in alignment.phones] == ["N", "AY", "T", "T", "AY", "M"]


def test_a_doubled_consonant_is_shared_evenly_between_its_words():
    alignment = align("N AY T T AY M", "N AY T | T AY M")
    assert (alignment.ends - alignment.starts).tolist() == [6] * 6


def test_a_missed_line_is_jumped():
    words = [" ".join(w) for w in itertools.product("BKMSL", ["AA", "IY", "UW"], "DNF")]
    said = " ".join([*words[:10], "SIL", *words[30:]])
    assert np.unique(align(said, "|".join(words)).words).tolist() == [*range(10), *range(30, 45)]


@pytest.mark.parametrize("has_talk", [False, True])
def test_the_graph_grows_in_step_with_the_prompt(has_talk):
    short, long = (reading_graph(words_of(PROMPT) * n, AlignConfig(), has_talk) for n in (25, 250))
    assert len(long.arcs) < 10.5 * len(short.arcs)


def test_a_long_search_pauses_for_other_threads_and_can_be_called_off():
    class CalledOffLater(threading.Event):
        asked = 0

        def is_set(self):
            self.asked += 1
            return self.asked > 50

    words, chain = words_of("K AE T") * 100, heard("K AE T " * 100)
    with cancelled_by(CalledOffLater()), pytest.raises(CancelledError):
        align_reading(words, chain, AlignConfig())
