"""Cross-validate the scorer's settings over the training and dev speakers, one network a fold.

This is an experiment, which run.sh does not call. utils/cross_validate.sh names its folders.
"""

import itertools

from sse_py.core.files import seed_of, write_file, write_json
from sse_py.experiments.cross_validation import held_out_scores, pooled_figures, summary_table
from sse_py.recipe.engine.shards import run_shards
from sse_py.recipe.engine.step import Job, Row, Step, Worker
from sse_py.recipe.lessons import LESSON_INPUTS, pretrained, read_lessons
from sse_py.recipe.stores import read_examples
from sse_py.tables.utterance import read_rubric
from sse_py.train.export import as_ensemble

SPLITS = ("train", "dev")


def _run(job: Job) -> None:
    config, rubric = job.config.cross_validation, read_rubric(job.inputs["data"])
    trials = itertools.product(range(config.seeds), range(config.folds))
    scores: list[Row] = [{} for _ in range(config.seeds)]
    for row in run_shards(job, ({"seed": s, "fold": f} for s, f in trials), shard_size=1):
        scores[row["seed"]][row["id"]] = row["scores"]
    examples = read_examples(job.inputs["data"], job.inputs["features"], SPLITS)
    figures = [pooled_figures(examples, own, rubric) for own in scores]
    write_json(job.folder / "figures.json", figures)
    write_file(job.folder / "RESULTS.md", summary_table(figures, rubric) + "\n")


def _shard_worker(job: Job) -> Worker:
    rubric = read_rubric(job.inputs["data"])
    lessons, folds = read_lessons(job.inputs, SPLITS), job.config.cross_validation.folds

    def trial(seed: int, fold: int) -> list[Row]:
        config, own = job.config.scorer, seed_of(job.config.seed, seed, fold)
        start = pretrained(job.inputs, len(lessons.rated), config, own)
        member = lessons.without_fold(fold, folds).teach(config, own, start)
        scorer = as_ensemble([member])
        return [
            {"seed": seed, "id": e.utterance.id, "scores": held_out_scores(scorer, e, rubric)}
            for e in lessons.held_out(fold, folds)
        ]

    return lambda _shard, rows: [result for row in rows for result in trial(**row)]


STEP = Step(
    stage=10,
    inputs=LESSON_INPUTS,
    options=lambda job: job.sections("scorer", "cross_validation", "seed"),
    run=_run,
    shard_worker=_shard_worker,
    finish=lambda job: print((job.output / "RESULTS.md").read_text(encoding="utf-8"), end=""),
)
