"""Cross-validate the scorer's settings over the training and dev speakers, one network a fold.

This is an experiment, which run.sh does not call. utils/cross_validate.sh names its folders.
"""

import itertools
from collections.abc import Callable

from sse_py.core.files import seed_of, write_file, write_json
from sse_py.experiments.cross_validation import held_out_scores, pooled_figures, summary_table
from sse_py.recipe.engine.shards import run_shards
from sse_py.recipe.engine.step import Job, Row, Step
from sse_py.recipe.stores import PLANTED, read_examples
from sse_py.tables.utterance import read_rubric
from sse_py.train.anchor import load_anchor
from sse_py.train.examples import Example
from sse_py.train.export import as_ensemble
from sse_py.train.scorer import Folds


def _examples(job: Job, features: str, index: str = "index") -> list[Example]:
    return read_examples(job.inputs["data"], job.inputs[features], ["train", "dev"], index)


def _run(job: Job) -> None:
    config, rubric = job.config.cross_validation, read_rubric(job.inputs["data"])
    trials = itertools.product(range(config.seeds), range(config.folds))
    scores: list[Row] = [{} for _ in range(config.seeds)]
    for row in run_shards(job, ({"seed": s, "fold": f} for s, f in trials), shard_size=1):
        scores[row["seed"]][row["id"]] = row["scores"]
    examples = _examples(job, "features")
    figures = [pooled_figures(examples, own, rubric) for own in scores]
    write_json(job.folder / "figures.json", figures)
    write_file(job.folder / "RESULTS.md", summary_table(figures, rubric) + "\n")


def _shard_worker(job: Job) -> Callable[[int, list[Row]], list[Row]]:
    rubric = read_rubric(job.inputs["data"])
    folds = Folds(
        _examples(job, "features"),
        job.config.cross_validation.folds,
        load_anchor(job.inputs["anchor"]),
        _examples(job, "perturbed"),
        _examples(job, "perturbed", PLANTED),
    )

    def trial(seed: int, fold: int) -> list[Row]:
        member = folds.train_without(fold, job.config.scorer, seed_of(job.config.seed, seed, fold))
        scorer = as_ensemble([member])
        return [
            {"seed": seed, "id": e.utterance.id, "scores": held_out_scores(scorer, e, rubric)}
            for e in folds.held_out(fold)
        ]

    return lambda _shard, rows: [result for row in rows for result in trial(**row)]


STEP = Step(
    stage=10,
    inputs={
        "data": "prepare_data",
        "features": "make_features",
        "perturbed": "perturb_features",
        "anchor": "train_anchor",
    },
    options=lambda job: job.sections("scorer", "cross_validation", "seed"),
    run=_run,
    shard_worker=_shard_worker,
    finish=lambda job: print((job.output / "RESULTS.md").read_text(encoding="utf-8"), end=""),
)
