"""The scorer's speed, each figure beside what it is held against, in one run.

usage: python -m tests.benchmarks.speed WORK     (a work folder of egs/speechocean762)
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import torch
from transformers import WhisperModel

from sse_py import Scorer
from sse_py.audio.decode import load_audio
from sse_py.audio.level import normalise
from sse_py.core.threads import side_by_side
from sse_py.encoders.registry import load_encoder
from sse_py.tables.utterance import read_utterances
from tests.speech import PASSAGE, RATE, save, say

SSE = Path(sys.executable).with_name("sse")
# A process of its own, since a child's peak memory starts at its parent's.
MEASURE = (
    "import resource, subprocess, sys; "
    "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6)"
)


def seconds(function, *arguments, **options):
    started = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - started


def command_seconds(*command):
    return median(
        seconds(subprocess.run, command, check=True, capture_output=True) for _ in range(5)
    )


def peak_gigabytes(*command):
    return float(subprocess.check_output([sys.executable, "-c", MEASURE, *map(str, command)]))


def table(scorer, sample):
    """As `sse score --table` scores it, in turns with one stock call of whisper-small's encoder."""

    def each(work, items):
        return seconds(list, side_by_side(work, items)) / len(items)

    def score(utterance):
        return scorer.score(utterance.audio, utterance.text)

    small = WhisperModel.from_pretrained("openai/whisper-small").encoder.eval()
    encoder, stock, ours, encoding = load_encoder(scorer.model.info.encoders[0]), [], [], []
    for part in (sample[start::4] for start in range(4)):
        with torch.inference_mode():
            stock.append(seconds(small, torch.zeros(1, 80, 3000)))
        ours.append(each(score, part))
        encoding.append(each(encoder.encode, [[normalise(load_audio(u.audio))[0]] for u in part]))
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        crowded = each(score, sample[::2])
        busy.kill()
    return {
        "whisper-small's encoder, s": median(stock),
        "a table, s a recording": np.mean(ours),
        "times faster": median(stock) / np.mean(ours),
        "times real time": np.mean([u.duration for u in sample]) / np.mean(ours),
        "the encoder's share": sum(encoding) / sum(ours),
        "beside a busy core, times as long": crowded / np.mean(ours[::2]),
    }


def other_paths(scorer, sample):
    scored = sum(seconds(scorer.score, u.audio, u.text) for u in sample)
    others = zip(sample, [*sample[1:], sample[0]], strict=True)
    refused = sum(seconds(scorer.score, u.audio, other.text) for u, other in others)
    answer = np.pad(say(PASSAGE, slowness=1.25), (0, 10 * RATE))[: 30 * RATE]
    text = scorer.score(answer, sample_rate=RATE).text
    with_prompt, without = (
        median(seconds(scorer.score, answer, own, sample_rate=RATE) for _ in range(3))
        for own in (text, None)
    )
    return {
        "refused over scored": refused / scored,
        "30 s with a prompt, s": with_prompt,
        "30 s without one, times as long": without / with_prompt,
    }


def long_reading(scorer, utterances):
    """As many recordings as fit in ten minutes, joined."""
    count = np.searchsorted(np.cumsum([u.duration for u in utterances]), 600)
    samples = np.concatenate([load_audio(u.audio) for u in utterances[:count]])
    text = " ".join(u.text for u in utterances[:count])
    with tempfile.TemporaryDirectory() as folder:
        path = save(Path(folder) / "long.wav", samples)
        return {
            "10 minutes, times real time": len(samples) / RATE / seconds(scorer.score, path, text),
            "10 minutes, peak GB": peak_gigabytes(SSE, "score", path, "--text", text),
        }


def cold(utterance):
    score = [SSE, "score", utterance.audio, "--text"]
    return {
        "import torch, s": command_seconds(sys.executable, "-c", "import torch"),
        "cold sse score, s": command_seconds(*score, utterance.text),
        "the same, refused, s": command_seconds(*score, "Seventeen purple umbrellas"),
        "sse --help, s": command_seconds(SSE, "--help"),
    }


def main(work):
    test, scorer = list(read_utterances(work / "data" / "learners", ["test"])), Scorer.load()
    # A wrong prompt too, so that the language check is loaded.
    for text in (test[1].text, test[2].text):
        scorer.score(test[1].audio, text)
    figures = table(scorer, test[::2]) | other_paths(scorer, test[::12]) | cold(test[0])
    figures |= long_reading(scorer, test)
    print(json.dumps({name: round(value, 3) for name, value in figures.items()}, indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
