import numpy as np

from sse_py.core.frames import Frames
from sse_py.model.voices import Voices
from sse_py.train.listener.voices import FOLDS, Conversation, fit_voices, pair_up

WIDTH = 24


def spoken(voice, room, frames, rng):
    """A voice shows in the first half of the columns, and a room, more strongly, in the rest."""
    return np.r_[voice, 3 * room] + rng.normal(0, 1, WIDTH) + rng.normal(0, 1, (frames, WIDTH))


def test_voices_that_were_never_heard_are_grouped_whatever_their_room():
    rng, conversations = np.random.default_rng(0), []
    voices = rng.normal(0, 1.5, (62, WIDTH // 2))
    keys = {str(n): [f"{n}/{m}" for m in range(8)] for n in range(60)}
    for fold, turns in pair_up(list(keys.values()), 0):
        speakers, room = [key.split("/")[0] for key in turns], rng.normal(0, 1, WIDTH // 2)
        sums = [
            np.array([[*spoken(voices[int(s)], room, 10, rng).sum(0), 10] for _ in range(6)])
            for s in speakers
        ]
        conversations.append(Conversation(fold, speakers, sums))
    model, room = fit_voices(conversations, 0), rng.normal(0, 1, WIDTH // 2)

    def grouped(speakers, cost):
        words = [spoken(voices[s], room, 10, rng) for s in speakers for _ in range(5)]
        starts = 50 * np.arange(len(speakers))
        frames, costs = (
            Frames(np.concatenate(words), None, None, 0),
            np.full((len(starts), 2), cost),
        )
        labels = model.group(frames, np.column_stack([starts, starts + 50]), costs)
        return (labels == labels[0]).tolist()

    assert grouped([60, 61, 60, 60, 61], 0.5) == [True, False, True, True, False]
    assert grouped([60] * 5, 0.5) == [True] * 5


def test_a_conversation_has_two_speakers_of_one_fold_and_no_recording_is_used_twice():
    keys = {f"{n:02}": [f"{n:02}/{m}" for m in range(2 + n % 9)] for n in range(41)}
    found = list(pair_up(list(keys.values()), 0))
    used = [key for _, turns in found for key in turns]
    assert len(used) == len(set(used)) > 150
    for fold, turns in found:
        assert [s % FOLDS for s in {int(key[:2]) for key in turns}] == [fold, fold]


def test_a_word_that_is_like_one_phrase_and_unlike_the_whole_voice_stands_alone():
    """Here the odds are above even where two points lie more than 1 apart."""
    model = Voices(np.zeros(1), np.eye(1), np.array([1.0, 0, 0, 0, 0]))
    places, lengths = [0, 0.3, 0.9, 1.3], np.array([200, 200, 50, 10])
    frames = Frames(np.repeat(places, lengths)[:, None], None, None, 0)
    phrases = np.column_stack([lengths.cumsum() - lengths, lengths.cumsum()])
    labels = model.group(frames, phrases, np.zeros((4, 2)))
    assert (labels == labels[0]).tolist() == [True, True, True, False]
