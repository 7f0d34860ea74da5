"""Hear rated recordings again, mildly changed or badly spoilt, to learn what is unfamiliar.

Each fold of speakers has ways of spoiling of its own. So a grader that is held out from a fold
meets new voices and new damage there, as it will in use.
"""

import numpy as np

from sse_py.asr.tdnn import Tdnn
from sse_py.audio.decode import load_audio
from sse_py.core.files import seed_of, write_jsonl
from sse_py.encoders.devices import choose_device
from sse_py.encoders.registry import load_encoder
from sse_py.features.analysis import analyse, hear
from sse_py.model.familiarity import sound_prints
from sse_py.recipe.engine.shards import run_encoder_shards
from sse_py.recipe.engine.step import Job, Row, Step, Worker
from sse_py.recipe.stores import MILD, REHEARING_INPUTS, HearingStore, read_examples, save_features
from sse_py.train.members import folds_of
from sse_py.train.perturb import another_take
from sse_py.train.spoiling import SPOILERS, spoil

MILD_EVERY = 3


def _run(job: Job) -> None:
    examples = read_examples(job.inputs["data"], job.inputs["features"], ["train"])
    fold_of, rng = (
        folds_of(examples, job.config.scorer.folds),
        np.random.default_rng(job.config.seed),
    )
    folds, rows = min(max(fold_of.values()) + 1, len(SPOILERS)), []
    chosen = rng.permutation(len(examples))[: job.config.uncertainty.spoilt_sample]
    for number, u in enumerate(examples[row].utterance for row in chosen):
        ways = list(SPOILERS)[fold_of[u.speaker] % folds :: folds]
        way = str(rng.choice(ways)) if number % MILD_EVERY else MILD
        rows.append({"id": u.id, "audio": u.audio, "words": u.pronunciations, "way": way})
    write_jsonl(job.folder / "index.jsonl", run_encoder_shards(job, rows))


def _shard_worker(job: Job) -> Worker:
    heard = HearingStore(job.inputs["frames"], job.inputs["ali"])
    device, tdnn = choose_device(job.config.run.device), Tdnn.load(job.inputs["tdnn"])
    encoders = [load_encoder(encoder, device) for encoder in heard.frames.encoders]

    def process(shard: int, rows: list[Row]) -> list[Row]:
        found, prints = [], {}
        for row in rows:
            key, way, samples = row["id"], row["way"], load_audio(row["audio"])
            rng = np.random.default_rng(seed_of(job.config.seed, way, key))
            changed = another_take(samples, rng) if way == MILD else spoil(samples, way, rng)
            hearing = hear(changed, encoders, tdnn)
            prints[f"print/{key}"] = sound_prints(hearing.frames)
            features = analyse(hearing, row["words"], heard.costs).features
            found.append(({"id": key, "key": key, "way": way}, features))
        return save_features(job.folder, shard, found, prints)

    return process


STEP = Step(
    stage=11,
    inputs=("features",),
    found=REHEARING_INPUTS,
    options=lambda job: [
        job.config.uncertainty.spoilt_sample,
        job.config.scorer.folds,
        job.config.seed,
    ],
    run=_run,
    shard_worker=_shard_worker,
)
