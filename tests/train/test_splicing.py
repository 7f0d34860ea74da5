import numpy as np
import pytest

from sse_py.asr.alignment import Alignment
from sse_py.core.frames import FRAME_SAMPLES
from sse_py.text.lexicon import Lexicon
from sse_py.text.phones import PHONE_ID, PHONES, without_stress
from sse_py.text.prompt import parse_prompt
from sse_py.train import misspoken
from sse_py.train.hesitations import AlignedSpeech
from sse_py.train.listener.takes import Take
from sse_py.train.scenes import Source
from sse_py.train.splicing import Donors, joined, snippets_of
from tests.speech import RATE

TEXTS = ["the ship sat on a thin red bed", "this sheep said that bad men sin", "a pin hit the seat"]
HERTZ_A_PHONE, PHONE_FRAMES = 100, 8


def source_of(text, source="learners", badly_said=()):
    """Each phone is a tone of its own."""
    prompt = parse_prompt(text, Lexicon()).words
    said = [(n, PHONE_ID[p]) for n, word in enumerate(prompt) for p in word.pronunciations[0]]
    spans = [(*own, *(PHONE_FRAMES * np.array([n + 1, n + 2]))) for n, own in enumerate(said)]
    hertz = np.repeat([0, *(phone for _, phone in said), 0], PHONE_FRAMES * FRAME_SAMPLES)
    samples = np.sin(2 * np.pi * HERTZ_A_PHONE * hertz * np.arange(len(hertz)) / RATE).astype("f")
    found, well_said = Alignment.of(spans), [word.text not in badly_said for word in prompt]
    speech = AlignedSpeech(samples, found, np.zeros(len(samples) // FRAME_SAMPLES))
    return Source({"source": source}, Take(prompt, found, well_said, None), speech)


def hertz_in(samples, start, end):
    middle = samples[(start + 2) * FRAME_SAMPLES : (end - 2) * FRAME_SAMPLES]
    return np.abs(np.fft.rfft(middle, RATE)).argmax()


@pytest.mark.parametrize("seed", range(5))
def test_a_recording_that_is_cut_anywhere_joins_up_as_it_was(seed):
    rng = np.random.default_rng(seed)
    samples, edges = rng.normal(size=60 * FRAME_SAMPLES), np.sort(rng.choice(60, 8, replace=False))
    phones = [(0, "AA1", start, end) for start, end in edges.reshape(-1, 2).tolist()]
    found = joined(snippets_of(samples, phones))
    inner = slice(FRAME_SAMPLES, -FRAME_SAMPLES)
    np.testing.assert_allclose(found[inner], samples[inner], atol=1e-5)


def test_a_donor_shares_a_neighbour_and_is_a_clear_vowel_of_another_word():
    words = ["SH IH1 P", "SH IY1 T", "M IY1 N", "SH IY0 M", "SH IH1 L"]
    said = [(number, phone) for number, word in enumerate(words) for phone in word.split()]
    snippets = snippets_of(np.zeros(1), [(*own, n, n + 1) for n, own in enumerate(said)])
    donors = Donors(snippets)
    assert [own.word for own in donors.fitting("IY", snippets[1])] == [1]
    assert [own.word for own in donors.fitting("IH", snippets[1])] == [4]


@pytest.mark.parametrize("source", ["learners", "native"])
@pytest.mark.parametrize("maker", [misspoken.misread, misspoken.nonsense, misspoken.syllables])
def test_each_phone_of_a_scene_lies_where_its_label_says_in_any_voice(maker, source):
    scenes = list(maker([source_of(text, source) for text in TEXTS], np.random.default_rng(0)))
    assert scenes
    for (part,) in scenes:
        shifts = [
            hertz_in(part.samples, *span[2:]) / span[1] / HERTZ_A_PHONE for span in part.spans
        ]
        assert np.mean(np.isclose(shifts, np.median(shifts), rtol=0.03)) > 0.9
        said = part.changes["phones"].replace("|", "").split()
        assert without_stress(said) == tuple(PHONES[phone] for phone in part.spans[:, 1])


def test_a_misread_scene_swaps_drops_and_adds_sounds_and_only_in_well_said_words():
    sources, changes = [source_of(text, badly_said=["sheep"]) for text in TEXTS], set()
    for seed in range(8):
        for (part,) in misspoken.misread(sources, np.random.default_rng(seed)):
            words = [own.split() for own in part.changes["phones"].split("|")]
            for said, asked in zip(words, part.changes["asked"], strict=True):
                changes |= {len(said) - len(asked)} if said != asked else set()
                assert said == asked or asked != ["SH", "IY1", "P"]
    assert {-1, 0, 1} <= changes
