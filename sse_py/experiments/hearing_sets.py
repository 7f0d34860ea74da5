"""The recordings that the tests of hearing are run on, in batches that can be heard apart."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np

from sse_py.assess.scorer import Scorer
from sse_py.audio.decode import load_audio
from sse_py.core.errors import UserError
from sse_py.core.files import seed_of
from sse_py.experiments.drills import drill_rows, observe_drill
from sse_py.experiments.hearing import Observations, Trials, observe
from sse_py.experiments.moved_sounds import observe_moved
from sse_py.tables.table import TableRow, read_table
from sse_py.tables.utterance import Utterance, Word
from sse_py.train.listener.takes import best_rating
from sse_py.train.loop import spread

RECORDINGS_A_BATCH = 25

Row = dict[str, Any]
Found = list[tuple[str, Observations]]
"""Each with the name of its set."""


def learner_batches(test: Sequence[Utterance], main: str, sample: int) -> Iterator[Row]:
    """Without ratings of phones, the best recordings stand for well-said words.

    All are compared with the raters, and only the sample has its prompt and its sounds changed.
    """
    rated = [u for u in test if main in u.ratings]
    best, read = best_rating(rated, main), [u for u in rated if u.text and not u.is_transcript]
    tried, rows = {u.id for u in spread(read, sample)}, []
    for u in read:
        row = {"id": u.id, "audio": u.audio, "text": u.text, "is_tried": u.id in tried}
        if any(word.phone_accuracy for word in u.words):
            rows.append((u.speaker, row | {"rated": list(map(asdict, u.words))}))
        elif u.ratings[main] >= best and u.id in tried:
            rows.append((u.speaker, row))
    return _batches("learners", rows)


def native_rows(table: Path) -> list[TableRow]:
    """Where a table has a first_language column, only its rows of English count."""
    rows = read_table(table).rows
    own = [r for r in rows if r.cells.get("first_language", "english").lower() == "english"]
    if not own or any(row.fault or not row.get("text") for row in own):
        raise UserError(f"{table} must have the audio and the text of natives, in every row.")
    return own


def native_batches(table: Path, sample: int) -> Iterator[Row]:
    rows = [(row.get("speaker") or row.id, _row(row)) for row in spread(native_rows(table), sample)]
    return _batches(f"natives/{_name(table)}", rows)


def drill_batches(table: Path) -> Iterator[Row]:
    """A column group, such as children and adults, gives each its own figures too."""
    rows = drill_rows(table)
    words = {row.get("text"): row.get("phones") for row in rows}
    for group in sorted({row.cells.get("group", "") for row in rows}):
        own = [("", _row(row)) for row in rows if row.cells.get("group", "") == group]
        name = "/".join(filter(None, ["drills", _name(table), group]))
        yield from (batch | {"words": words} for batch in _batches(name, own))


def hear_batch(scorer: Scorer, batch: Row) -> Found:
    name, rows = batch["set"], batch["recordings"]
    if words := batch.get("words"):
        return [
            (name, observe_drill(scorer, load_audio(r["audio"]), r["text"], words)) for r in rows
        ]
    found: Found = []
    speaker = list[Trials]()
    for row in rows:
        rng, samples = np.random.default_rng(seed_of(row["id"])), load_audio(row["audio"])
        rated = [Word(**word) for word in row.get("rated", [])]
        speaker.append(trials := Trials(scorer, samples, row["text"], rated, rng))
        if rated:
            found.append((name, trials.against_raters()))
        if row["is_tried"]:
            parts = observe(scorer, trials, rng).items()
            found += [(name + " alone" * (part == "alone"), seen) for part, seen in parts]
    tried = [trials for trials, row in zip(speaker, rows, strict=True) if row["is_tried"]]
    rng = np.random.default_rng(seed_of(rows[0]["id"], "moved"))
    return [*found, (name, observe_moved(scorer, tried, speaker, rng))]


def _name(table: Path) -> str:
    return table.parent.name if table.stem == "table" else table.stem


def _row(row: TableRow) -> Row:
    return {"id": row.id, "audio": str(row.audio), "text": row.get("text"), "is_tried": True}


def _batches(name: str, rows: Iterable[tuple[str, Row]]) -> Iterator[Row]:
    """Each is of one speaker, who comes with each row."""
    by_speaker = defaultdict(list)
    for speaker, row in rows:
        by_speaker[speaker].append(row)
    for own in by_speaker.values():
        for batch in batched(own, RECORDINGS_A_BATCH, strict=False):
            yield {"set": name, "recordings": list(batch)}
