"""Speech for tests and benchmarks."""

import os
from functools import cache
from pathlib import Path

import av
import numpy as np
import pytest
import soundfile

from sse_py.audio.decode import to_frame
from sse_py.experiments.synthesis import Voice
from sse_py.train.perturb import add_noise, coloured_noise

RATE = 16000
PASSAGE = (
    "The old farmer walked down to the river every morning. He carried a basket of bread for the "
    "ducks. One day he found a small boat under the bridge. Nobody in the village knew who had "
    "left it there. He painted it green and gave it to the children. They spent the whole summer "
    "on the water. When winter came they kept it in his barn beside the two horses."
)


CORPORA = Path(os.environ.get("SSE_CORPORA") or Path(__file__).parents[2] / "shared" / "corpora")


def real_speech(corpus, stem):
    """A file of a public corpus, which the project may not hold a copy of."""
    found = next((CORPORA / corpus).rglob(f"{stem}.*"), None)
    return found or pytest.skip(f"needs {stem} of {corpus} under $SSE_CORPORA")


def real_reading(key):
    """A recording of LibriSpeech or SpeechOcean762, and its text."""
    corpus, lists = ("LibriSpeech", "*.trans.txt") if "-" in key else ("speechocean762", "text")
    audio = real_speech(corpus, key)
    lines = (
        line for path in (CORPORA / corpus).rglob(lists) for line in path.read_text().splitlines()
    )
    return audio, next(line for line in lines if line.startswith(key)).split(maxsplit=1)[1]


_voice = cache(Voice)


@cache
def _sentence(text, slowness, voice):
    return _voice(voice).read(f"{text}.", slowness)


def say(text, slowness=1.1, voice="john"):
    """A recording in a quiet room, with a pause after each full stop."""
    sentences = [
        _sentence(part.strip(), slowness, voice) for part in text.split(".") if part.strip()
    ]
    samples = np.concatenate([np.pad(sentence, RATE // 3) for sentence in sentences])
    noisy = add_noise(samples, coloured_noise(len(samples), np.random.default_rng(0)), snr=45)
    return 0.7 * noisy / np.abs(noisy).max()


def spoken_filler(text, slowness=1.5, voice="john"):
    """Without the silence around it."""
    samples = _voice(voice).read(text, slowness)
    loud = np.flatnonzero(np.abs(samples) > 0.03 * np.abs(samples).max())
    return samples[loud[0] : loud[-1]]


def save(path, samples, subtype="PCM_16"):
    soundfile.write(path, samples, RATE, subtype)
    return path


def encode(path, samples, codec, rate=48000, layout="mono", container=None):
    with av.open(str(path), "w", format=container) as output:
        stream = output.add_stream(codec, rate=rate, layout=layout)
        frame = to_frame(samples, RATE)
        frame.pts = 0
        output.mux([*stream.encode(frame), *stream.encode(None)])
    return path
