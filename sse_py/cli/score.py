"""`sse score`."""

import logging
import sys
from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from sse_py.assess.assessment import Assessment
from sse_py.cli.options import load_scorer, refuse_to_overwrite
from sse_py.core.errors import RecordingError, UserError
from sse_py.core.progress import track
from sse_py.corpus.table import TableRow, read_table
from sse_py.report.alignments import ctm_lines, file_name, write_textgrid
from sse_py.report.results_file import SUFFIXES, results_writer
from sse_py.report.terminal import printable, render

if TYPE_CHECKING:
    from sse_py.assess.scorer import Scorer

log = logging.getLogger(__name__)


def run(args: Namespace) -> int:
    if args.table and (args.text or args.phones):
        raise UserError("With --table, prompts come from its 'text' and 'phones' columns.")
    for path in filter(None, [args.out, args.by_speaker]):
        if path.suffix.lower() not in SUFFIXES:
            raise UserError(f"The name of {path} must end in .jsonl or .csv.")
    rows = read_table(args.table).rows if args.table else []
    if args.by_speaker and not any(row.get("speaker") for row in rows):
        raise UserError("--by-speaker needs a --table with a 'speaker' column.")
    inputs = [args.table or Path(args.audio), args.lexicon, *(row.audio for row in rows)]
    refuse_to_overwrite([args.out, args.ctm, args.by_speaker], inputs)
    scorer = load_scorer(args)

    def score_row(row: TableRow) -> Assessment:
        text, phones = row.get("text") or None, row.get("phones") or None
        if row.fault:
            fault = RecordingError("bad_row", f"Row {row.line} cannot be read. {row.fault}")
            assessment = scorer.failure(fault, id=row.id, text=text)
        else:
            assessment = scorer.score(row.audio, text, phones=phones, id=row.id)
        if assessment.status == "error":
            log.warning("row %d: %s", row.line, printable(assessment.reasons[0].message))
        return assessment.model_copy(
            update={"audio": row.get("audio"), "speaker": row.get("speaker") or None}
        )

    assessments: Iterable[Assessment]
    if args.table:
        assessments = map(score_row, track(rows, "scoring"))
    else:
        assessments = [scorer.score(args.audio, args.text, phones=args.phones)]
    statuses: Counter[str] = Counter()
    with ExitStack() as stack:
        writers = _writers(args, scorer, stack)
        for assessment in assessments:
            statuses[assessment.status] += 1
            for write in writers:
                write(assessment)
    if args.table:
        log.info("%s", ", ".join(f"{count} {status}" for status, count in statuses.most_common()))
    return int("error" in statuses)


def _writers(
    args: Namespace, scorer: "Scorer", stack: ExitStack
) -> list[Callable[[Assessment], None]]:
    writers: list[Callable[[Assessment], None]] = []
    if args.out:
        writers.append(stack.enter_context(results_writer(args.out, scorer.rubric.aspects)))
    if args.json or (args.table and not args.out):
        writers.append(lambda assessment: print(assessment.to_json(), flush=True))
    elif not args.table:
        writers.append(lambda assessment: print(render(assessment, sys.stdout.isatty())))
    if args.by_speaker:
        writers.append(stack.enter_context(_speaker_writer(args.by_speaker, scorer)))
    if args.ctm:
        args.ctm.parent.mkdir(parents=True, exist_ok=True)
        ctm = stack.enter_context(args.ctm.open("w", encoding="utf-8", buffering=1))
        writers.append(lambda assessment: ctm.writelines(ctm_lines(assessment)))
    if args.textgrid:
        uses: Counter[str] = Counter()

        def write_grid(assessment: Assessment) -> None:
            if assessment.words:
                name = file_name(assessment.id or "")
                uses[name] += 1
                copy = f".{uses[name]}" if uses[name] > 1 else ""
                write_textgrid(assessment, args.textgrid / f"{name}{copy}.TextGrid")

        writers.append(write_grid)
    return writers


@contextmanager
def _speaker_writer(path: Path, scorer: "Scorer") -> Iterator[Callable[[Assessment], None]]:
    """Gathers the responses, and grades their speakers once all are scored."""
    from sse_py.assess.speakers import grade_speaker

    responses: dict[str, list[Assessment]] = defaultdict(list)
    with results_writer(path, scorer.rubric.aspects) as write:
        yield lambda a: responses[(a.speaker or "").lower()].append(
            a.model_copy(update={"words": []})
        )
        if unnamed := responses.pop("", None):
            log.warning("%d rows name no speaker, and are in no speaker's grade", len(unnamed))
        for own in responses.values():
            write(grade_speaker(str(own[0].speaker), own, scorer.model, scorer.review_rate))
