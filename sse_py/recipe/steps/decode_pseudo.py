"""Make each training recording's pseudo references, and align them strictly with k2.

They are its n-best list and some other prompts. Only their phone boundaries are stored.
"""

import logging

import numpy as np

from sse_py.asr.alignment import Said
from sse_py.asr.prompt_graph import emission_scores, strict_graph
from sse_py.core.errors import UserError
from sse_py.core.files import seed_of, write_jsonl
from sse_py.core.frames import save_arrays
from sse_py.recipe.engine.shards import run_shards
from sse_py.recipe.engine.step import Job, Row, Step, Worker
from sse_py.recipe.stores import AlignmentStore
from sse_py.tables.utterance import read_utterances
from sse_py.text.phones import Pronunciation
from sse_py.train.asr.lang import UNKNOWN, read_lexicon, read_symbols
from sse_py.train.other_prompts import OtherPrompts

log = logging.getLogger(__name__)


def _run(job: Job) -> None:
    aligned, data = AlignmentStore(job.inputs["ali"]), job.inputs["data"]
    others = OtherPrompts(read_utterances(data, ["train"]))
    work = (
        {
            "id": u.id,
            "off_task": [
                others.draw(u, seed_of(job.config.seed, u.id, number))
                for number in range(job.config.pseudo.off_task)
            ],
        }
        for u in read_utterances(data, ["train"])
        if u.id in aligned
    )
    rows = list(run_shards(job, work))
    if not rows:
        raise UserError("No training recording could be decoded. See the log of stage 5.")
    write_jsonl(job.folder / "index.jsonl", rows)
    total, decoded = sum(len(row["sizes"]) for row in rows), sum(row["n_best"] for row in rows)
    log.info(
        "%.1f pseudo references a recording, %.1f decoded", total / len(rows), decoded / len(rows)
    )


def _shard_worker(job: Job) -> Worker:
    from sse_py.train.asr.k2_graphs import load_graph
    from sse_py.train.asr.k2_search import best_paths, n_best

    aligned, lang = AlignmentStore(job.inputs["ali"]), job.inputs["lang"]
    hlg, word_ids = load_graph(lang / "HLG.pt"), read_symbols(lang / "words.txt")
    ways: dict[int, list[Pronunciation]] = {}
    for word, phones in read_lexicon(lang / "lexicon.txt"):
        ways.setdefault(word_ids[word], []).append(phones)

    def process(shard: int, rows: list[Row]) -> list[Row]:
        index, spans = [], {}
        for row in rows:
            chain = aligned.acoustics(row["id"]).chain
            decoded = n_best(hlg, chain, job.config.pseudo.count - job.config.pseudo.off_task)
            known = ([ways[w] for w in words if w != word_ids[UNKNOWN]] for words in decoded)
            n_best_ways = list(filter(None, known))
            references = n_best_ways + row["off_task"]
            graphs = [strict_graph(reference, aligned.costs) for reference in references]
            paths = best_paths(graphs, emission_scores(chain, aligned.costs))
            found = [
                Said.of(g, path).alignment(g.words).spans
                for g, path in zip(graphs, paths, strict=True)
                if path
            ]
            if found:
                spans[f"id/{row['id']}"] = np.concatenate(found).astype(np.int16)
                index.append(
                    {
                        "id": row["id"],
                        "shard": shard,
                        "n_best": sum(path is not None for path in paths[: len(n_best_ways)]),
                        "sizes": [len(reference) for reference in found],
                    }
                )
        save_arrays(spans, job.folder / f"{shard}.safetensors")
        return index

    return process


STEP = Step(
    stage=6,
    environment="k2",
    inputs=("data", "lang", "ali"),
    options=lambda job: job.sections("pseudo", "seed"),
    run=_run,
    shard_worker=_shard_worker,
)
