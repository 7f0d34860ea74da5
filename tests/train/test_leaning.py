import numpy as np

from sse_py.features.heard import HEADS
from sse_py.features.rival_features import LEAD_LIMIT, Slots
from sse_py.text.phones import PHONE_ID, PHONES
from sse_py.train.listener.leaning import PairCases, fit_leaning


def slots_of(expected, rival, leads):
    table = np.full((len(leads), len(HEADS), len(PHONES)), -20.0)
    table[:, :, PHONE_ID[rival]] = np.array(leads)[:, None]
    return Slots(np.full(len(leads), PHONE_ID[expected]), None, None, None, table)


def leaning_of(counts):
    """The ear favours IY by 2, whichever was said."""
    rng = np.random.default_rng(0)
    ships = PairCases.of(slots_of("IH", "IY", rng.normal(-2, 2, counts[0])))
    sheep = PairCases.of(slots_of("IY", "IH", rng.normal(-6, 2, counts[1])))
    both = zip(vars(ships).values(), vars(sheep).values(), strict=True)
    return fit_leaning(PairCases(*map(np.concatenate, both)))


def test_a_sound_leans_past_the_middle_of_the_natives_two_however_common_each_is():
    found = leaning_of((4000, 200))(slots_of("IH", "IY", [-2, 0.5, 3, 6]))
    assert [list(own) for own in found] == [["IY"]] * 4
    assert found[0]["IY"] < found[1]["IY"] < 0 < found[2]["IY"] < found[3]["IY"]


def test_a_rival_that_a_teacher_accepts_is_no_evidence():
    assert leaning_of((200, 200))(slots_of("IH", "IY", [-LEAD_LIMIT])) == [{}]


def test_too_few_sounds_give_no_leaning():
    assert leaning_of((200, 5)) is None
