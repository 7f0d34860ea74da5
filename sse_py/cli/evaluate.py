"""`sse evaluate`."""

from argparse import Namespace
from collections import defaultdict

from sse_py.assess.assessment import Assessment
from sse_py.cli.options import load_scorer, refuse_to_overwrite
from sse_py.core.config import load_config
from sse_py.core.errors import UserError, suggest
from sse_py.core.progress import track
from sse_py.core.rubric import Rubric, Scale, Score
from sse_py.corpus.corpus import Corpus
from sse_py.corpus.rated_table import corpus_of
from sse_py.corpus.table import Table, read_table
from sse_py.corpus.utterance import SPLITS, Skipped, Utterance
from sse_py.evaluation.agreement import agreement
from sse_py.evaluation.judged import Judged
from sse_py.evaluation.markdown import table
from sse_py.evaluation.results import write_results
from sse_py.report.results_file import results_writer
from sse_py.scoring.scores import Scores


def run(args: Namespace) -> int:
    rows, responses = read_table(args.table), args.out / "assessments.jsonl"
    refuse_to_overwrite([responses], [args.table])
    if (args.out / "index.html").exists() and not (args.out / "results.json").exists():
        raise UserError(f"{args.out} has an index.html that is no evaluation's. Name a new folder.")
    scorer = load_scorer(args)
    corpus = _rated_corpus(args, rows, scorer.rubric)
    rubric, has_splits = corpus.rubric, any(row.get("split") for row in rows.rows)
    assert rubric is not None
    judged: dict[str, list[Judged]] = defaultdict(list)
    skipped, failed = [], False
    with results_writer(responses, rubric.aspects) as write:
        for utterance in track([u for u in corpus.utterances if u.ratings], "scoring"):
            text, split = utterance.text or None, utterance.split if has_splits else "test"
            result = scorer.score(utterance.audio, text, phones=utterance.phones, id=utterance.id)
            write(result)
            failed |= result.status == "error"
            if result.scores:
                judged[split].append(_judge(utterance, result, scorer.rubric.scale, rubric.scale))
            else:
                row = Skipped(utterance.id, split, result.reasons[0].message).as_row()
                skipped.append({**row, "step": "score"})
    if not judged:
        raise UserError(f"No rated row of {args.table} could be scored; {responses} says why.")

    figures = {s: agreement(judged[s], rubric) for s in sorted(judged, key=SPLITS.index)[::-1]}
    counts = {
        split: {"scored": len(judged[split]), "skipped": sum(r["split"] == split for r in skipped)}
        for split in figures
    }
    described = {"aspects": rubric.aspects, "main_aspect": rubric.main_aspect}
    results = {**figures, **described, "recordings": counts, "skipped": skipped}
    write_results(results, judged[next(iter(figures))], args.out)
    columns = ["count", "pcc", "rmse", "qwk"]
    lines = ([s, a, *map(f.get, columns)] for s, own in figures.items() for a, f in own.items())
    print(table(["set", "aspect", *columns], lines))
    print(f"{len(skipped)} recordings were left out. See {args.out / 'index.html'}.")
    return int(failed)


def _rated_corpus(args: Namespace, rows: Table, model: Rubric) -> Corpus:
    shared = [aspect for aspect in model.aspects if aspect in rows.columns]
    aspects = [name.strip().lower() for name in args.aspects.split(",")] if args.aspects else shared
    if not aspects:
        raise UserError(f"{args.table} needs a column of ratings: {' or '.join(model.aspects)}.")
    for name in aspects:
        if name not in model.aspects:
            raise UserError(f"The model does not score '{name}'. {suggest(name, model.aspects)}")
    scale = args.scale.split(",") if args.scale else (model.scale.low, model.scale.high)
    config = load_config(None, [("corpus.scale", scale), ("corpus.aspects", aspects)])
    corpus = corpus_of(rows, args.table, config.corpus)
    if corpus.faults:
        raise UserError("\n  ".join([f"Mend these rows of {args.table}:", *corpus.faults]))
    return corpus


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
