"""Score test recordings from audio and text, as `sse score` does, so that a refusal counts.

With evaluation.shifts or --noise, also under noise, telephone band and reverberation, with
wrong prompts, and mixed with speech that is unfamiliar.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from sse_py.assess.scorer import Scorer
from sse_py.audio.decode import load_audio
from sse_py.core.files import file_digest, seed_of
from sse_py.encoders.devices import choose_device
from sse_py.experiments import channels as conditions
from sse_py.experiments.graders import read_graders
from sse_py.experiments.mixture import TRANSCRIPTS, Trial, mixture_figures
from sse_py.experiments.shifts import (
    MISMATCHED,
    mismatched,
    plain_figures,
    shifted_figures,
)
from sse_py.model.trust import Trust
from sse_py.recipe.engine.shards import run_encoder_shards
from sse_py.recipe.engine.step import Job, Row, Worker
from sse_py.recipe.preparation import user_lexicon
from sse_py.tables.utterance import Utterance, read_rubric, read_utterances
from sse_py.train.loop import spread
from sse_py.train.other_prompts import OtherPrompts

UNFAMILIAR = "unfamiliar"


def _noise_files(job: Job) -> list[Path]:
    folder = job.config.evaluation.noise
    return conditions.noise_files(Path(folder)) if folder else []


def _is_shifting(job: Job) -> bool:
    return job.config.evaluation.shifts or bool(job.config.evaluation.noise)


def _channels(job: Job) -> dict[str, conditions.Channel]:
    files = _noise_files(job)
    others = {
        **({"noise": conditions.real_noise(files)} if files else {}),
        "telephone": conditions.telephone,
        "reverberation": conditions.reverberation,
    }
    return {"clean": conditions.clean, **(others if _is_shifting(job) else {})}


def _unfamiliar(job: Job) -> dict[str, conditions.Channel]:
    return {**conditions.unfamiliar_channels(_noise_files(job)), TRANSCRIPTS: conditions.clean}


def measure(job: Job) -> tuple[dict[str, Trial], Row, Row]:
    """Each recording's outcome as it is, the figures of those, and the shifted sets' figures."""
    rubric, channels = read_rubric(job.inputs["data"]), _channels(job)
    rated = [
        u for u in read_utterances(job.inputs["data"], ["test"]) if rubric.main_aspect in u.ratings
    ]
    test = list(spread(rated, job.config.evaluation.shifted_sample))
    swapped = dict(_wrong_prompts(test)) if _is_shifting(job) else {}
    work = [
        *(_row(u, "clean", "clean", u) for u in rated),
        *(_row(u, name, name, u) for name in channels if name != "clean" for u in test),
        *(_row(test[row], MISMATCHED, "clean", other) for row, other in swapped.items()),
    ]
    if _is_shifting(job):
        kinds = zip(test, itertools.cycle(_unfamiliar(job)))
        work += [_row(u, UNFAMILIAR, kind, u) for u, kind in kinds]
    trials = defaultdict(list)
    for row in run_encoder_shards(job, work):
        trials[row.pop("set")].append(Trial(**row))
    figures = plain_figures(rated, trials["clean"], rubric)
    plain = {u.id: own for u, own in zip(rated, trials["clean"], strict=True)}
    trials["clean"] = [plain[utterance.id] for utterance in test]
    shifts: Row = {}
    if unfamiliar := trials.pop(UNFAMILIAR, None):
        shifts = shifted_figures(test, trials, list(swapped), rubric)
        shifts["mixture"] = mixture_figures(
            np.array([utterance.ratings[rubric.main_aspect] for utterance in test]),
            trials["clean"],
            unfamiliar,
            read_graders(job.inputs["uncertainty"]),
            Trust.load(job.inputs["uncertainty"]).info.unscripted_widening,
            rubric,
        )
    return plain, figures, shifts


def _wrong_prompts(test: list[Utterance]) -> Iterator[tuple[int, Utterance]]:
    """Rows of `test`, each with a recording of another text. There are none if all read one."""
    chosen, others = mismatched([u for u in test if not u.is_transcript]), OtherPrompts(test)
    for row, utterance in enumerate(test):
        if utterance.id in chosen and (other := others.reading(utterance, seed_of(utterance.id))):
            yield row, other


def _row(speech: Utterance, name: str, channel: str, prompt: Utterance) -> Row:
    recording = {"id": speech.id, "audio": speech.audio, "channel": channel}
    text = None if prompt.is_transcript or channel == TRANSCRIPTS else prompt.text or None
    phones = None if channel == TRANSCRIPTS else prompt.phones
    return {**recording, "set": name, "text": text, "phones": phones}


def shard_worker(job: Job) -> Worker:
    scorer = Scorer.load(job.inputs["model"], device=choose_device(job.config.run.device))
    scorer.lexicon, channels = user_lexicon(job), _channels(job) | _unfamiliar(job)

    def score(row: Row) -> Row:
        rng = np.random.default_rng(seed_of(row["id"], row["channel"]))
        samples = channels[row["channel"]](load_audio(row["audio"]), rng)
        trial = Trial.run(scorer, row["channel"], samples, row["text"], row["phones"])
        return {"set": row["set"], **trial.model_dump()}

    return lambda _shard, rows: [score(row) for row in rows]


def options(job: Job) -> Row:
    return {
        "shifts": _is_shifting(job),
        "sample": job.config.evaluation.shifted_sample,
        "noise": [file_digest(path) for path in _noise_files(job)],
    }
