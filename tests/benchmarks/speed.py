"""The scorer's speed beside one stock call of whisper-small's encoder, in one run.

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
from sse_py.corpus.utterance import read_utterances
from tests.speech import RATE, save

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


def command_seconds(*arguments):
    runs = (
        seconds(subprocess.run, [SSE, *arguments], check=True, capture_output=True)
        for _ in range(3)
    )
    return median(runs)


def peak_gigabytes(*command):
    return float(subprocess.check_output([sys.executable, "-c", MEASURE, *map(str, command)]))


def long_reading(utterances, path):
    """As many recordings as fit in ten minutes, joined."""
    parts, texts, length = [], [], 0
    for utterance in utterances:
        length += utterance.duration
        if length > 600:
            break
        parts.append(load_audio(utterance.audio))
        texts.append(utterance.text)
    samples = np.concatenate(parts)
    return save(path, samples), " ".join(texts), len(samples) / RATE


def main(work):
    test = list(read_utterances(work / "data" / "learners", ["test"]))
    sample, scorer = test[::12], Scorer.load()
    small = WhisperModel.from_pretrained("openai/whisper-small").encoder.eval()
    # A wrong prompt too, so that the language check is loaded.
    for text in (test[1].text, test[2].text):
        scorer.score(test[1].audio, text)
    ours, stock = [], []
    for start in range(5):
        with torch.inference_mode():
            stock.append(seconds(small, torch.zeros(1, 80, 3000)))
        ours += [seconds(scorer.score, u.audio, u.text) for u in sample[start::5]]
    with tempfile.TemporaryDirectory() as folder:
        path, text, length = long_reading(test, Path(folder) / "long.wav")
        figures = {
            "whisper-small's encoder, s": median(stock),
            "the scorer, mean s": np.mean(ours),
            "times faster": median(stock) / np.mean(ours),
            "times real time": sum(u.duration for u in sample) / sum(ours),
            "10 minutes, times real time": length / seconds(scorer.score, path, text),
            "10 minutes, peak GB": peak_gigabytes(SSE, "score", path, "--text", text),
            "cold sse score, s": command_seconds("score", test[0].audio, "--text", test[0].text),
            "sse --help, s": command_seconds("--help"),
        }
    print(json.dumps({name: round(value, 3) for name, value in figures.items()}, indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
