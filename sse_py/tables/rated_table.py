"""A user's table of recordings, prompts and ratings, as a corpus."""

import re
from collections import defaultdict
from pathlib import Path
from statistics import median

from sse_py.core.config import CorpusConfig
from sse_py.core.errors import UserError, suggest
from sse_py.core.rubric import Rubric, Scale
from sse_py.tables.corpus import Corpus
from sse_py.tables.table import MISSING, TIMED_COLUMNS, Table, TableRow, parse_number
from sse_py.tables.utterance import Utterance

DESCRIBING_COLUMNS = ("audio", "id", "text", "phones", "speaker", "split", "rater")
GROUP_COLUMNS = ("age", "gender")
SPLIT_NAMES = {
    **dict.fromkeys(["", "train", "training"], "train"),
    **dict.fromkeys(["dev", "development", "val", "valid", "validation"], "dev"),
    **dict.fromkeys(["test", "testing", "eval", "evaluation"], "test"),
}


def corpus_of(table: Table, path: Path, config: CorpusConfig) -> Corpus:
    """Rows that share an id are one recording's raters, and its rating is their median."""
    aspects = config.aspects or rating_columns(table)
    for name in aspects:
        if name not in table.columns:
            raise UserError(f"{path} has no column '{name}'. {suggest(name, table.columns)}")
    if not aspects:
        raise UserError(
            f"{path} has no column of ratings. Its columns: {', '.join(table.columns)}."
        )
    for name in set(aspects) & {"word", "word_stress", "phone"}:
        raise UserError(f"Results keep the name '{name}' for finer scores. Rename that column.")
    if config.scale is None:
        raise UserError(f"Give the ends of the rubric of {path}, as in --scale 1,5.")
    scale = Scale(low=config.scale[0], high=config.scale[1])
    corpus = Corpus([], Rubric(aspects=aspects, scale=scale))
    recordings = defaultdict(list)
    for row in table.rows:
        if fault := row.fault_in([*DESCRIBING_COLUMNS, *aspects]):
            corpus.faults.append(f"{row.place}: {fault}")
        else:
            recordings[row.id].append(row)
    others = [c for c in table.columns if c not in (*DESCRIBING_COLUMNS, *aspects)]
    split_of = {
        row.get("speaker").lower(): row.get("split") for row in table.rows if row.get("split")
    }
    for key, rows in recordings.items():
        corpus.places[key] = rows[0].place
        corpus.faults += _disagreements(rows)
        scores = _rater_scores(rows, aspects, scale, corpus.faults)
        speaker = _first(rows, "speaker").lower() or key
        split = (_first(rows, "split") or split_of.get(speaker, "")).lower()
        if split not in SPLIT_NAMES:
            corpus.faults.append(f"{rows[0].place}: the split '{split}' is not train, dev or test")
        utterance = Utterance(
            id=key,
            audio=str(rows[0].audio),
            text=_first(rows, "text"),
            phones=_first(rows, "phones") or None,
            speaker=speaker,
            split=SPLIT_NAMES.get(split, "train"),
            ratings={aspect: median(values) for aspect, values in scores.items()},
            rater_scores=scores,
            groups={name: _group(value) for name in others if (value := _first(rows, name))},
        )
        corpus.utterances.append(utterance)
    if not config.aspects and any("off the scale" in fault for fault in corpus.faults):
        corpus.faults.append(
            "if a numeric column holds no ratings, name those that do in --aspects"
        )
    return corpus


def rating_columns(table: Table) -> list[str]:
    """The columns that are mostly numbers, so that one mistyped rating is reported, not hidden."""

    def is_numeric(column: str) -> bool:
        filled = [row.get(column) for row in table.rows if row.get(column).lower() not in MISSING]
        if not filled:  # formulas that gave no ratings are reported too
            return any(column in row.flaws for row in table.rows)
        return 2 * sum(map(_is_number, filled)) >= len(filled)

    named = (*DESCRIBING_COLUMNS, *GROUP_COLUMNS, *TIMED_COLUMNS, "timed", "date")
    return [column for column in table.columns if column not in named and is_numeric(column)]


def _is_number(cell: str) -> bool:
    try:
        return parse_number(cell) is not None
    except ValueError:
        return False


def _first(rows: list[TableRow], column: str) -> str:
    return next((row.get(column) for row in rows if row.get(column)), "")


def _words(cell: str) -> list[str]:
    return cell.lower().split()


def _group(cell: str) -> str:
    """A program that has a blank among its ages writes 7 as 7.0."""
    return re.sub(r"^(\d+)[.,]0$", r"\1", cell)


def _disagreements(rows: list[TableRow]) -> list[str]:
    faults, raters = [], {rows[0].get("rater")}
    for row in rows[1:]:
        repeat = f"{row.place}: the id {row.id} is also in {rows[0].place}"
        differing = [
            column
            for column in ("audio", "text", "phones", "speaker", "split")
            if row.get(column) and _words(row.get(column)) != _words(_first(rows, column))
        ]
        if differing:
            faults.append(f"{repeat}, with another {differing[0]}")
        elif row.get("rater") in raters:
            faults.append(f"{repeat}; a duplicate needs its own name in a 'rater' column")
        raters.add(row.get("rater"))
    return faults


def _rater_scores(
    rows: list[TableRow], aspects: list[str], scale: Scale, faults: list[str]
) -> dict[str, list[float]]:
    scores = defaultdict(list)
    # A rater keeps their place in the panel, however the rows are ordered.
    for row in sorted(rows, key=lambda row: row.get("rater")):
        for aspect in aspects:
            try:
                value = parse_number(row.get(aspect))
            except ValueError as error:
                faults.append(f"{row.place}: the rating of {aspect}, {error}")
                continue
            if value is not None and not scale.low <= value <= scale.high:
                faults.append(f"{row.place}: {scale.complaint(aspect, value)}")
            elif value is not None:
                scores[aspect].append(value)
    return dict(scores)
