"""`sse score`."""

import logging
import os
import sys
from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sse_py.assess.assessment import Assessment
from sse_py.assess.habits import HabitPool
from sse_py.assess.journal import journal_beside
from sse_py.assess.pace import parse_timed
from sse_py.cli.options import load_scorer, show
from sse_py.core.errors import UserError
from sse_py.core.files import read_user_text, storable
from sse_py.core.names import pupil_key
from sse_py.report import outputs
from sse_py.report.alignments import textgrid_paths, write_ctm, write_textgrid
from sse_py.report.results_file import SUFFIXES, write_results_file
from sse_py.report.terminal import printable, render, render_habits
from sse_py.tables.folder import folder_rows
from sse_py.tables.table import MISSING, SCORING_COLUMNS, TableRow, read_table

if TYPE_CHECKING:
    from sse_py.assess.scorer import Scorer
    from sse_py.assess.speakers import SpeakerGrade

log = logging.getLogger(__name__)


def run(args: Namespace) -> int:
    given = _given(args)
    rows = _rows(args, given)
    if args.by_speaker and not any(row.get("speaker") for row in rows):
        raise UserError("--by-speaker needs a --table with a 'speaker' column.")
    _check_outputs(args, rows)
    scorer = load_scorer(args)
    if rows:
        return _score_table(args, rows, scorer)
    assessment = scorer.score(args.audio, **given)
    show(assessment.to_json() if args.json else render(assessment, sys.stdout.isatty()))
    _write_outputs(args, [assessment], scorer)
    return int(assessment.status == "error")


def _given(args: Namespace) -> dict[str, Any]:
    """The options that a table's columns would give."""
    given = {name: getattr(args, name) for name in SCORING_COLUMNS}
    if args.text_file:
        given["text"] = read_user_text(args.text_file).strip()
        if not given["text"]:
            raise UserError(f"{args.text_file} holds no text.")
    if args.timed is not None:
        parse_timed(args.timed)
    return {name: value for name, value in given.items() if value is not None}


def _rows(args: Namespace, given: dict[str, str]) -> list[TableRow]:
    """There are none for one recording."""
    if not args.table:
        if not os.path.isdir(args.audio):
            return []
        if not all(map(str.strip, given.values())):
            raise UserError("The prompt is empty. To transcribe the recordings, give none.")
        return folder_rows(Path(args.audio), given)
    if given.keys() - {"timed"}:
        raise UserError("With --table, prompts come from its columns text, phones and choices.")
    return [
        replace(row, cells=row.cells | given) if row.get("timed").lower() in MISSING else row
        for row in read_table(args.table).rows
    ]


def _check_outputs(args: Namespace, rows: list[TableRow]) -> None:
    for path in filter(None, [args.out, args.by_speaker]):
        if path.suffix.lower() not in SUFFIXES:
            raise UserError(f"The name of {path} must end in .jsonl or .csv.")
    inputs = [
        args.table or Path(args.audio),
        args.lexicon,
        args.text_file,
        *(row.audio for row in rows),
    ]
    outputs.refuse_to_overwrite([args.out, args.ctm, args.by_speaker], inputs)
    outputs.refuse_to_replace(args.out, outputs.is_assessments)
    outputs.refuse_to_replace(args.by_speaker, outputs.is_speaker_grades)
    outputs.refuse_to_replace(args.ctm, outputs.is_ctm)
    if args.textgrid:
        ids = [row.id for row in rows] or [storable(Path(args.audio).stem)]
        for path in textgrid_paths(ids, args.textgrid):
            outputs.refuse_to_replace(path, outputs.is_textgrid)


def _score_table(args: Namespace, rows: list[TableRow], scorer: Scorer) -> int:
    from sse_py.assess.table_scoring import TableScoring

    statuses: Counter[str] = Counter()
    with journal_beside(args.out or args.by_speaker or args.ctm) as journal:
        scoring = TableScoring(scorer, journal)
        for row, assessment in zip(rows, scoring.score(rows), strict=True):
            statuses[assessment.status] += 1
            if assessment.status == "error":
                log.warning("%s", printable(f"{row.place}: {assessment.reasons[0].message}"))
            if _prints_json(args):
                show(assessment.to_json())
        _write_outputs(args, scoring, scorer)
    log.info("%s", ", ".join(f"{count} {status}" for status, count in statuses.most_common()))
    return int("error" in statuses)


def _prints_json(args: Namespace) -> bool:
    """For a table. Nothing else may then be printed."""
    return bool(args.json or not args.out)


def _write_outputs(args: Namespace, assessments: Iterable[Assessment], scorer: Scorer) -> None:
    """Each output goes through `assessments` anew."""
    if args.out:
        write_results_file(args.out, assessments, scorer.rubric.aspects)
    if args.by_speaker:
        grades = _grade_speakers(assessments, scorer)
        write_results_file(args.by_speaker, grades, scorer.rubric.aspects)
        if not _prints_json(args):
            for grade in (own for own in grades if own.habits):
                show(render_habits(grade.speaker, grade.habits))
    if args.ctm:
        write_ctm(assessments, args.ctm)
    if args.textgrid:
        paths = textgrid_paths((a.id or "" for a in assessments), args.textgrid)
        for assessment, path in zip(assessments, paths, strict=True):
            if assessment.words:
                write_textgrid(assessment, path)


def _grade_speakers(assessments: Iterable[Assessment], scorer: Scorer) -> list[SpeakerGrade]:
    from sse_py.assess.speakers import grade_speaker

    responses: dict[str, list[Assessment]] = defaultdict(list)
    pools: dict[str, HabitPool] = defaultdict(HabitPool)
    for assessment in assessments:
        key = pupil_key(assessment.speaker or "")
        responses[key].append(assessment.model_copy(update={"words": []}))
        pools[key].add(assessment)
    if unnamed := responses.pop("", None):
        log.warning("%d rows name no speaker, and are in no speaker's grade", len(unnamed))
    return [
        grade_speaker(str(own[0].speaker), own, scorer.model, scorer.review_rate, pools[key])
        for key, own in responses.items()
    ]
