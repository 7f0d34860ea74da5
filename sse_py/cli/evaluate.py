"""`sse evaluate`."""

from argparse import Namespace
from collections import defaultdict
from pathlib import Path

from sse_py.assess.assessment import Assessment
from sse_py.assess.journal import journal_beside
from sse_py.assess.table_scoring import TableScoring
from sse_py.cli.options import load_scorer, show
from sse_py.core.config import load_config
from sse_py.core.errors import UserError, suggest
from sse_py.core.rubric import Rubric, Scale, Score
from sse_py.evaluation.agreement import agreement
from sse_py.evaluation.judged import Figures, Judged
from sse_py.evaluation.markdown import table
from sse_py.evaluation.page import PAGE, write_page
from sse_py.evaluation.results import check_results_folder, write_results
from sse_py.model.scores import Scores
from sse_py.report import outputs
from sse_py.report.results_file import write_results_file
from sse_py.tables.corpus import Corpus
from sse_py.tables.rated_table import corpus_of
from sse_py.tables.table import MISSING, Table, TableRow, read_table
from sse_py.tables.utterance import SPLITS, Skipped, Utterance

MIN_TOP_RATING = 0.6
"""Ratings that all stay this low on the model's scale are likely on a shorter one."""


def run(args: Namespace) -> int:
    rows, responses = read_table(args.table), args.out / "assessments.jsonl"
    outputs.refuse_to_overwrite([responses], [args.table])
    outputs.refuse_to_replace(responses, outputs.is_assessments)
    check_results_folder(args.out)
    scorer = load_scorer(args)
    corpus = _rated_corpus(args, rows, scorer.rubric)
    rubric, has_splits = corpus.rubric, any(row.get("split") for row in rows.rows)
    assert rubric is not None
    judged: dict[str, list[Judged]] = defaultdict(list)
    rated, skipped, failed = [u for u in corpus.utterances if u.ratings], [], False
    with journal_beside(responses) as journal:
        scoring = TableScoring(scorer, journal)
        for utterance, result in zip(rated, scoring.score(list(map(_row, rated))), strict=True):
            split = utterance.split if has_splits else "test"
            failed |= result.status == "error"
            if result.scores:
                judged[split].append(_judge(utterance, result, scorer.rubric.scale, rubric.scale))
            else:
                cause = " ".join(reason.message for reason in result.reasons)
                skipped.append({**Skipped(utterance.id, split, cause).as_row(), "step": "score"})
        write_results_file(responses, scoring, rubric.aspects)
    if not judged:
        raise UserError(f"No rated row of {args.table} could be scored; {responses} says why.")

    figures = {s: agreement(judged[s], rubric) for s in sorted(judged, key=SPLITS.index)[::-1]}
    counts = {
        split: {"scored": len(judged[split]), "skipped": sum(r["split"] == split for r in skipped)}
        for split in figures
    }
    described = {"aspects": rubric.aspects, "main_aspect": rubric.main_aspect}
    results: Figures = {**figures, **described, "recordings": counts, "skipped": skipped}
    results["scale"] = [rubric.scale.low, rubric.scale.high]
    write_results(results, args.out)
    write_page(results, judged[next(iter(figures))], args.out / PAGE)
    columns = ["count", "pcc", "rmse", "qwk"]
    lines = ([s, a, *map(f.get, columns)] for s, own in figures.items() for a, f in own.items())
    show(table(["set", "aspect", *columns], lines))
    show(f"The ratings' scale is taken to be {rubric.scale.low:g} to {rubric.scale.high:g}.")
    show(f"{len(skipped)} recordings were left out. See {args.out / PAGE}.")
    return int(failed)


def _rated_corpus(args: Namespace, rows: Table, model: Rubric) -> Corpus:
    rated = {
        name
        for row in rows.rows
        for name in row.cells
        if row.get(name).lower() not in MISSING or name in row.flaws
    }
    shared = [aspect for aspect in model.aspects if aspect in rated]
    aspects = [name.strip().lower() for name in args.aspects.split(",")] if args.aspects else shared
    if not aspects:
        raise UserError(f"{args.table} needs a column of ratings: {' or '.join(model.aspects)}.")
    for name in aspects:
        if name not in model.aspects:
            raise UserError(f"The model does not score '{name}'. {suggest(name, model.aspects)}")
        if name not in rated:
            raise UserError(f"{args.table} has no ratings of {name}. Leave it out of --aspects.")
    scale = args.scale.split(",") if args.scale else (model.scale.low, model.scale.high)
    config = load_config(None, [("corpus.scale", scale), ("corpus.aspects", aspects)])
    corpus = corpus_of(rows, args.table, config.corpus)
    if corpus.faults:
        raise UserError("\n  ".join([f"Mend these rows of {args.table}:", *corpus.faults]))
    ratings = [value for u in corpus.utterances for value in u.ratings.values()]
    low, high = model.scale.low, model.scale.high
    if not args.scale and max(ratings, default=high) <= low + MIN_TOP_RATING * model.scale.span:
        raise UserError(
            f"The ratings run from {min(ratings):g} to {max(ratings):g}, and the model's scale "
            f"from {low:g} to {high:g}. Give their scale, as in --scale 1,5 or "
            f"--scale {low:g},{high:g}."
        )
    return corpus


def _row(utterance: Utterance) -> TableRow:
    cells = {name: getattr(utterance, name) or "" for name in ("id", "audio", "text", "phones")}
    return TableRow(0, cells, Path())


def _judge(utterance: Utterance, result: Assessment, model: Scale, rated: Scale) -> Judged:
    """The scores, stretched linearly from the model's scale to the table's."""
    estimates = {}
    for name, score in (result.scores or {}).items():
        ends = (score.value, score.low, score.high)
        value, low, high = (rated.from_unit(model.to_unit(end)) for end in ends)
        std = score.std * rated.span / model.span
        estimates[name] = Score(value=value, std=std, low=low, high=high)
    scores = Scores({name: score.value for name, score in estimates.items()})
    return Judged(utterance, scores, estimates, result.status == "review")
