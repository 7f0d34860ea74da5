"""The demo's synthetic corpora, in the layouts of SpeechOcean762 and LibriSpeech.

Errors are planted, and the ratings are a formula of them. No person rated anything here.
"""

from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import soundfile

from sse_py.core.config import DemoConfig
from sse_py.core.files import write_json, write_lines
from sse_py.core.frames import SAMPLE_RATE
from sse_py.core.progress import track
from sse_py.experiments.synthesis import VOICES, Voice
from sse_py.text.lexicon import stressed_phones
from sse_py.text.phones import other_phone
from sse_py.train.perturb import add_noise, change_voice, coloured_noise

SLOTS = (
    "my sister/the boy/our teacher/a young girl/his father/the judge/that child/your mother/we",
    "found/washed/bought/chose/measured/pushed/enjoyed/threw/painted/moved/took/showed",
    "a red/the yellow/three small/some good/five heavy/two brown/this orange/the usual",
    "box/chair/shoes/apples/books/toys/kite/dishes/flowers/jacket/van/rings",
    "today/at home/in the garden/on thursday/last night/with joy/by the zoo/near the house",
)
WORST_ERROR_RATE, WORST_PAUSE_RATE = 0.45, 0.4


def write_native(config: DemoConfig, seed: int, root: Path) -> None:
    rng, voices = np.random.default_rng([seed, 0]), [Voice(name) for name in VOICES]
    transcripts = defaultdict(list)
    for number in track(range(config.native_sentences), "synthesising native speech"):
        speaker, words = number % len(voices), _sentence(rng)
        samples = voices[speaker].say(list(map(stressed_phones, words)), rng.uniform(0.9, 1.2))
        folder, key = root / "train-demo" / str(speaker) / "0", f"{speaker}-0-{number:04d}"
        _write_audio(folder / f"{key}.flac", samples, rng)
        transcripts[folder / f"{speaker}-0.trans.txt"].append(f"{key} {' '.join(words)}")
    for path, lines in transcripts.items():
        write_lines(path, lines)


def write_learners(config: DemoConfig, seed: int, root: Path) -> None:
    rng, voices = np.random.default_rng([seed, 1]), [Voice(name) for name in VOICES]
    scores, files = {}, defaultdict(list)
    for learner in track(range(config.learners), "synthesising learners"):
        speaker, split = f"{learner:04d}", "test" if learner % 3 == 1 else "train"
        weakness, is_child = learner / (config.learners - 1), rng.random() < 0.5
        files[f"{split}/spk2age"].append(f"{speaker} {9 if is_child else 25}")
        files[f"{split}/spk2gender"].append(f"{speaker} {'fm'[learner % 2]}")
        for number in range(config.readings):
            key = f"{speaker}{number:04d}"
            samples, scores[key] = _reading(voices[learner % 2], weakness, rng)
            wave = f"WAVE/SPEAKER{speaker}/{key}.WAV"
            _write_audio(root / wave, change_voice(samples, 1.2 if is_child else 1.0, 1.0), rng)
            files[f"{split}/wav.scp"].append(f"{key} {wave}")
            files[f"{split}/utt2spk"].append(f"{key} {speaker}")
            files[f"{split}/text"].append(f"{key} {scores[key]['text']}")
    for name, lines in files.items():
        write_lines(root / name, lines)
    write_json(root / "resource" / "scores.json", scores)


def _sentence(rng: np.random.Generator) -> list[str]:
    return " ".join(rng.choice(slot.split("/")) for slot in SLOTS).upper().split()


def _reading(
    voice: Voice, weakness: float, rng: np.random.Generator
) -> tuple[np.ndarray, dict[str, Any]]:
    """A reading with wrong phones and pauses, and its entry for scores.json."""
    words = _sentence(rng)
    rated: list[dict[str, Any]] = []
    phrases: list[list[list[str]]] = []
    for word in words:
        phones = stressed_phones(word)
        wrong = rng.random(len(phones)) < weakness * WORST_ERROR_RATE
        if not phrases or rng.random() < weakness * WORST_PAUSE_RATE:
            phrases.append([])
        phrases[-1].append(
            [other_phone(p, rng) if w else p for p, w in zip(phones, wrong, strict=True)]
        )
        accuracy = round(10 * max(1 - 1.5 * sum(wrong.tolist()) / len(wrong), 0), 1)
        marks = [0 if is_wrong else 2 for is_wrong in wrong]
        rated.append(
            {"text": word, "accuracy": accuracy, "phones": phones, "phones-accuracy": marks}
        )
    pause = np.zeros(SAMPLE_RATE // 3, np.float32)
    parts = [part for phrase in phrases for part in (voice.say(phrase, 1 + weakness / 3), pause)]
    accuracy = round(fmean(word["accuracy"] for word in rated), 1)
    fluency = round(max(10 - 2 * weakness - 1.5 * (len(phrases) - 1), 0), 1)
    return np.concatenate(parts), {
        "text": " ".join(words),
        "accuracy": accuracy,
        "fluency": fluency,
        "prosodic": round((accuracy + 3 * fluency) / 4, 1),
        "total": round((2 * accuracy + fluency) / 3, 1),
        "words": rated,
    }


def _write_audio(path: Path, samples: np.ndarray, rng: np.random.Generator) -> None:
    padded = np.pad(samples, SAMPLE_RATE // 4)
    noisy = add_noise(padded, coloured_noise(len(padded), rng), snr=35)
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, 0.8 * noisy / np.abs(noisy).max(), SAMPLE_RATE, subtype="PCM_16")
