"""Align each recording to its prompt with k2, allowing skipped, repeated and added words."""

from collections.abc import Iterator

import numpy as np

from sse_py.asr.alignment import Said
from sse_py.asr.prompt_graph import emission_scores, reading_graph
from sse_py.asr.tdnn import Tdnn
from sse_py.core.errors import UserError
from sse_py.core.files import read_json, write_jsonl
from sse_py.core.frames import save_arrays
from sse_py.recipe.engine.shards import run_shards
from sse_py.recipe.engine.step import Job, Row, Step, Worker
from sse_py.recipe.stores import FrameStore
from sse_py.tables.utterance import Skipped, read_utterances

UNALIGNED = "No word of the prompt can be aligned: the audio is silent or too short for it."


def _run(job: Job) -> None:
    if _tdnn_view(job, "frames") != _tdnn_view(job, "tdnn"):
        raise UserError("The TDNN was trained on other encoders' frames. Run again from --stage 3.")
    work = (
        {"id": u.id, "split": u.split, "words": u.pronunciations}
        for u in read_utterances(job.inputs["data"])
    )
    skipped = []

    def aligned() -> Iterator[Row]:
        for row in run_shards(job, work):
            if row.get("spans"):
                yield row
            else:
                skipped.append(Skipped(row["id"], row["split"], UNALIGNED))

    write_jsonl(job.folder / "alignments.jsonl", aligned())
    job.record_skipped(skipped)


def _tdnn_view(job: Job, name: str) -> list[tuple[str, list[int]]]:
    described = read_json(job.inputs[name] / "encoders.json")
    pairs = zip(described["keys"], described["encoders"], strict=True)
    return [(key, encoder["tdnn_layers"]) for key, encoder in pairs if encoder["tdnn_layers"]]


def _shard_worker(job: Job) -> Worker:
    from sse_py.train.asr.k2_search import best_paths
    from sse_py.train.asr.tdnn import TrainableTdnn

    store = FrameStore(job.inputs["frames"])
    tdnn = TrainableTdnn.of(Tdnn.load(job.inputs["tdnn"]))

    def process(shard: int, rows: list[Row]) -> list[Row]:
        heard = {}
        for row in rows:
            acoustics = tdnn.listen(store.load(row["id"]).tdnn_input)
            heard[f"id/{row['id']}"] = np.stack([acoustics.chain, acoustics.posteriors])
            graph = reading_graph(words := row.pop("words"), job.config.align)
            (path,) = best_paths([graph], emission_scores(acoustics.chain, job.config.align))
            if path:
                row.update(shard=shard, **Said.of(graph, path).alignment(words).as_row())
        save_arrays(heard, job.folder / "acoustics" / f"{shard}.safetensors")
        return rows

    return process


STEP = Step(
    stage=5,
    environment="k2",
    inputs=("data", "frames", "tdnn"),
    options=lambda job: job.sections("align"),
    run=_run,
    shard_worker=_shard_worker,
)
