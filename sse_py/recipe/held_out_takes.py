"""What stage 11 learns from: rated speech, clean and changed, as a stranger's would be scored."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from safetensors import safe_open

from sse_py.core.progress import track
from sse_py.model.ensemble import Ensemble
from sse_py.model.familiarity import Familiarity, sound_prints
from sse_py.model.unscripted import Cues
from sse_py.model.vectors import Response
from sse_py.recipe.engine.step import Job
from sse_py.recipe.stores import MILD, FrameStore, read_features
from sse_py.train.examples import Example
from sse_py.train.familiarity import fit_familiarity
from sse_py.train.loop import spread
from sse_py.train.uncertainty import Kind, Take
from sse_py.train.unscripted import Answer

MAX_NATIVES = 400


def held_out_takes(
    job: Job,
    examples: Sequence[Example],
    scorer: Ensemble,
    fold_of: Mapping[str, int],
    natives: np.ndarray,
) -> tuple[list[Take], Familiarity]:
    takes, prints = [], []
    for example, kind, sound in _heard(job, examples):
        features, fold = example.features, fold_of.get(example.utterance.speaker)
        response = Response(features, scorer.predict(features), example.credit, fold)
        takes.append(Take(example.utterance, response, kind))
        prints.append(sound)
    sizes = np.array([len(own) for own in prints])
    familiarity, by_print = fit_familiarity(
        np.concatenate(prints),
        np.repeat([take.fold for take in takes], sizes),
        np.repeat([take.kind != "spoilt" for take in takes], sizes),
        natives,
    )
    novelty = np.add.reduceat(by_print, sizes.cumsum() - sizes) / sizes
    return [
        replace(take, response=replace(take.response, novelty=own))
        for take, own in zip(takes, novelty.tolist(), strict=True)
    ], familiarity


def read_answers(folder: Path) -> list[Answer]:
    """The output of transcribe_answers."""
    return [
        Answer(
            row["speaker"],
            features,
            Cues(row["confidence"], row["fillers"]),
            np.array(row["ratings"], np.float32),
            row["is_joined"],
        )
        for row, features in read_features(folder, "index")
    ]


def _heard(job: Job, examples: Sequence[Example]) -> Iterator[tuple[Example, Kind, np.ndarray]]:
    frames, spoilt = FrameStore(job.inputs["frames"]), job.inputs["spoilt"]
    for example in track(examples, "out-of-fold scores"):
        yield example, "clean", sound_prints(frames.load(example.utterance.id))
    by_id = {example.utterance.id: example for example in examples}
    for row, features in read_features(spoilt, "index", by_id):
        with safe_open(spoilt / f"{row['shard']}.safetensors", "numpy") as arrays:
            sound = arrays.get_tensor(f"print/{row['key']}")
        kind: Kind = "mild" if row["way"] == MILD else "spoilt"
        yield replace(by_id[row["id"]], features=features), kind, sound


def native_prints(job: Job) -> np.ndarray:
    frames = FrameStore(job.inputs["native_frames"])
    prints = [sound_prints(frames.load(key)) for key in spread(list(frames.index), MAX_NATIVES)]
    return np.concatenate(prints) if prints else np.zeros(0, np.float32)
