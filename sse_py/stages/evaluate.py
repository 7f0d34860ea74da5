"""Compare the exported model, the anchor alone and the baselines with the raters.

results.json is also copied to the folder above OUTPUT.
"""

import logging
import shutil
import time

import numpy as np

from sse_py.assess.model import Model
from sse_py.core.artifacts import Artifact
from sse_py.core.files import atomic, read_json, write_json
from sse_py.core.progress import track
from sse_py.core.rubric import Rubric
from sse_py.evaluation.agreement import RESULTS_FORMAT, Figures, Judged, agreement
from sse_py.evaluation.markdown import results_page
from sse_py.evaluation.plots import plot_bands
from sse_py.scoring.ensemble import Ensemble
from sse_py.scoring.examples import Example
from sse_py.scoring.scores import Scores
from sse_py.stages import STAGE_OF
from sse_py.stages.step import Job, Row, Step, skipped_so_far
from sse_py.stages.stores import read_examples

log = logging.getLogger(__name__)


def _run(job: Job) -> None:
    started = time.monotonic()
    model, trained = Model.load(job.inputs["model"]), job.upstream_options("scorer")["scorer"]
    rubric, exported = model.info.rubric, trained["loss"]
    anchor = Ensemble.load(job.inputs["anchor"], "anchor")
    scorers = {loss: Ensemble.load(job.inputs["scorer"], loss) for loss in trained["baselines"]}
    scorers[exported] = model.scorer
    skipped = skipped_so_far(job.inputs["model"])

    systems: dict[str, Figures] = {name: {} for name in ["anchor", *scorers]}
    counts = {}
    for split in ("test", "dev"):
        examples = read_examples(job.inputs["data"], job.inputs["features"], [split])
        counts[split] = {
            "scored": len(examples),
            "skipped": sum(row["split"] == split for row in skipped),
        }
        systems["anchor"][split] = agreement(
            [_anchor_only(anchor, e, rubric) for e in examples], rubric
        )
        for name, scorer in scorers.items():
            judged = [_judge(scorer, e, rubric) for e in track(examples, f"{name} on {split}")]
            systems[name][split] = agreement(judged, rubric)

    results = {
        "format": RESULTS_FORMAT,
        **systems[exported],
        "main_aspect": rubric.main_aspect,
        "exported": exported,
        "systems": systems,
        "recordings": counts,
        "skipped": skipped,
        "times": _times(job, time.monotonic() - started),
    }
    write_json(job.folder / "results.json", results)
    on_test = {name: system["test"] for name, system in systems.items()}
    plot_bands(on_test, rubric.aspects, job.folder / "bands.png")
    (job.folder / "RESULTS.md").write_text(results_page(results), encoding="utf-8")


def _judge(scorer: Ensemble, example: Example, rubric: Rubric) -> Judged:
    prediction, words = scorer.predict(example.features), len(example.utterance.words)
    return Judged(example.utterance, Scores.of(prediction, example.features, words, rubric))


def _anchor_only(anchor: Ensemble, example: Example, rubric: Rubric) -> Judged:
    """Its one output, stretched to the scale, stands for every aspect."""
    value = rubric.scale.from_unit(float(np.mean(anchor.predict(example.features).sentence)))
    return Judged(example.utterance, Scores(dict.fromkeys(rubric.aspects, value), {}, {}, 1.0))


def _times(job: Job, own_seconds: float) -> list[Row]:
    steps = [
        (STAGE_OF[made.step], f"{made.step} ({made.path.name})", made.stamp["seconds"])
        for made in Artifact.read(job.inputs["model"]).lineage()
    ]
    steps.append((STAGE_OF[job.step], job.step, round(own_seconds, 1)))
    return [dict(zip(("stage", "step", "seconds"), row, strict=True)) for row in sorted(steps)]


def _finish(job: Job) -> None:
    with atomic(job.output.parent / "results.json") as scratch:
        shutil.copyfile(job.output / "results.json", scratch)
    results = read_json(job.output / "results.json")
    for name, figures in results["test"].items():
        log.info("test %s: PCC %s, RMSE %s", name, figures["pcc"], figures["rmse"])
    left_out = len(results["skipped"])
    log.info("%d recordings were left out; see %s", left_out, job.output / "RESULTS.md")


STEP = Step(
    inputs={
        "data": "prepare_data",
        "features": "make_features",
        "anchor": "train_anchor",
        "scorer": "train_scorer",
        "model": "export_model",
    },
    run=_run,
    finish=_finish,
)
