"""Whether planted fillers are found, and whether planted hesitation lowers fluency step by step.

usage: python -m tests.benchmarks.delivery WORK     (a work folder of egs/speechocean762)
"""

import subprocess
import sys
from pathlib import Path

import numpy as np

from sse_py import Scorer
from sse_py.audio.decode import load_audio
from sse_py.core.metrics import members_by
from sse_py.core.threads import side_by_side
from sse_py.encoders.registry import load_encoder
from sse_py.evaluation.markdown import table
from sse_py.features.analysis import Hearing, analyse, frames_of
from sse_py.tables.utterance import read_utterances
from sse_py.train.hesitations import AlignedSpeech, filler, with_inserts
from sse_py.train.perturb import change_voice
from tests.speech import RATE, say, spoken_filler

SPEAKERS, SENTENCES, SHARES, TEMPOS = 10, 4, (0.1, 0.2, 0.4), (0.85, 0.7, 0.55)


def espeak_filler(rng):
    voice, speed = rng.choice(["en-gb", "en-us+m3", "en-us+f2"]), rng.integers(90, 150)
    command = ["espeak-ng", "-v", voice, "-s", str(speed), "--stdout", rng.choice(["um", "uh"])]
    return np.trim_zeros(load_audio(subprocess.check_output(command)))


def voiced_filler(speech, rng):
    sound = spoken_filler(rng.choice(["Um,", "Uh,", "Er,"]), rng.choice([1.3, 1.8]), "ljspeech")
    return at_level_of(speech, sound)


def at_level_of(speech, sound):
    return sound * np.abs(speech.samples).max() / np.abs(sound).max() / 2


KINDS = {
    "the speaker's own vowel, as in training": filler,
    "a neural voice (Piper's ljspeech)": voiced_filler,
    "eSpeak": lambda speech, rng: at_level_of(speech, espeak_filler(rng)),
}


def with_gaps(sound, rng):
    return np.pad(sound, rng.integers(RATE // 4, size=2))


def planted(speech, share, make, seed):
    """A larger share keeps the places of a smaller one."""
    rng, words = np.random.default_rng(seed), np.unique(speech.alignment.words)
    chosen = words[1:][rng.random(len(words) - 1) < share]
    start, end = speech.extent(words[0], words[-1])
    inserts = {word: make(speech, np.random.default_rng([seed, word])) for word in chosen}
    return with_inserts(speech, start - 10, end + 10, inserts)


def found_fillers(scorer, readings):
    def trial(speech, text, make, seed):
        rng = np.random.default_rng(seed)
        if (sound := make(speech, rng)) is None:
            return np.nan
        word, before = rng.choice(np.unique(speech.alignment.words)), rng.integers(RATE // 4)
        insert = np.pad(sound, (before, rng.integers(RATE // 4)))
        samples = with_inserts(speech, 0, len(speech.hertz), {word: insert})
        start = speech.extent(word, word)[0] / 50 + before / RATE
        found = scorer.score(samples, text, sample_rate=RATE).filled_pauses
        return any(own.start < start + len(sound) / RATE and own.end > start for own in found)

    for name, make in KINDS.items():
        trials = side_by_side(
            lambda n, make=make: trial(*readings[n], make, n), range(len(readings))
        )
        found = np.array(list(trials), float)
        yield name, int(np.isfinite(found).sum()), np.nanmean(found)


def own_fillers(scorer, readings):
    """The voice says the whole sentence, so a filler has its tune and may run into a word."""

    def trial(seed):
        rng, words = np.random.default_rng(seed), readings[seed][1].lower().split()
        at, sound = rng.integers(1, len(words)), rng.choice(["um", "uh"])
        text, slowness = " ".join(words), rng.uniform(1.1, 1.4)
        filled = f"{' '.join(words[:at])}, {sound}, {' '.join(words[at:])}"
        plain, hesitant = (say(own, slowness, "ljspeech") for own in (text, filled))
        spoken = (scorer.score(own, sample_rate=RATE) for own in (plain, hesitant))
        read = scorer.score(hesitant, text, sample_rate=RATE)
        before, after = spoken
        return (
            bool(read.filled_pauses),
            bool(after.filled_pauses),
            len(after.words) > len(before.words),
        )

    found = np.array(list(side_by_side(trial, range(len(readings)))))
    return len(found), *found.mean(0)


def ladders(scorer, answers):
    def joined(own, share=0, make=None):
        return np.concatenate([planted(s, share, make, n) for n, (s, _) in enumerate(own)])

    def pause(_speech, rng):
        return np.zeros(rng.integers(RATE // 2, 3 * RATE // 2), np.float32)

    def filled(speech, rng):
        return with_gaps(voiced_filler(speech, rng), rng)

    def fluency(take):
        samples, text = take
        results = (scorer.score(samples, own, sample_rate=RATE) for own in (None, text))
        return [r.scores["fluency"].value if r.scores else np.nan for r in results]

    def scored(make_audio):
        takes = [(make_audio(own), ". ".join(text for _, text in own)) for own in answers]
        return np.array(list(side_by_side(fluency, takes)))

    clean = scored(joined)
    steps = {
        "pauses": [scored(lambda own, s=s: joined(own, s, pause)) for s in SHARES],
        "fillers": [scored(lambda own, s=s: joined(own, s, filled)) for s in SHARES],
        "slower": [scored(lambda own, t=t: change_voice(joined(own), 1, t)) for t in TEMPOS],
    }
    for name, found in steps.items():
        for mode, own in zip(("no prompt", "a prompt"), np.array([clean, *found]).T, strict=True):
            yield name, mode, *np.nanmean(own, 0), np.mean(np.diff(own) < 0)


if __name__ == "__main__":
    scorer = Scorer.load()
    model, encoders = scorer.model, list(map(load_encoder, scorer.model.info.encoders))
    test = list(read_utterances(Path(sys.argv[1]) / "data/learners", ["test"]))

    def reading(u):
        frames = frames_of(samples := load_audio(u.audio), encoders, model.info.segments)
        found = analyse(Hearing.of(frames, model.tdnn), u.pronunciations, model.info.align)
        return AlignedSpeech.of(samples, frames, found.alignment), u.text

    print(
        table(["Filler", "planted", "found"], found_fillers(scorer, list(map(reading, test[::20]))))
    )
    header = ["sentences", "found with a prompt", "found without", "a word more"]
    print("\n" + table(header, [own_fillers(scorer, list(map(reading, test[::60])))]))
    speakers = [
        own for own in members_by(u.speaker for u in test).values() if len(own) >= SENTENCES
    ]
    chosen = speakers[:: len(speakers) // SPEAKERS][:SPEAKERS]
    answers = [[reading(test[row]) for row in own[:SENTENCES]] for own in chosen]
    header = ["Fluency", "with", "as read", "step 1", "step 2", "step 3", "steps that fall"]
    print("\n" + table(header, ladders(scorer, answers)))
