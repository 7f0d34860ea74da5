"""The class's calls. `AccessControl` lets only the teacher's token reach them."""

import datetime
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, File, Form, Response, UploadFile
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, Json

from sse_py.assess.pace import parse_timed
from sse_py.assess.scorer import Scorer
from sse_py.audio.decode import creation_time, load_audio
from sse_py.classroom.backlog import Backlog
from sse_py.classroom.desk import ClassDesk
from sse_py.classroom.export import export
from sse_py.classroom.labels import Plan, plan, sheet_columns
from sse_py.classroom.marks import Value
from sse_py.classroom.reading import Details
from sse_py.classroom.running_record import last_word_read, model_marks
from sse_py.classroom.store import ClassStore, MarksAtStakeError, key_in
from sse_py.core.errors import NotFoundError, UserError
from sse_py.report.class_summary import LATEST_READINGS, sounds_to_work_on
from sse_py.report.habits import readings_habits
from sse_py.report.rows import shown_rubric
from sse_py.report.shown import shown
from sse_py.server.access import CLASS_PREFIX
from sse_py.server.refusals import RefusedError
from sse_py.server.review import TEACHER, Marker, csv_download, desk_routes
from sse_py.tables.dates import YEARS
from sse_py.tables.table import Table, read_table
from sse_py.text.prompt import parse_prompt

UPLOAD_PATHS = (f"{CLASS_PREFIX}/plan", f"{CLASS_PREFIX}/uploads")
MAX_FILES, MAX_NAME, MAX_FILE_NAME, MAX_SHEET_BYTES = 2000, 100, 255, 10_000_000


def _key(key: str) -> int:
    return key_in(key)


Key = Annotated[int, Depends(_key)]
Day = Annotated[
    datetime.date, Field(ge=datetime.date(YEARS[0], 1, 1), le=datetime.date(YEARS[-1], 12, 31))
]


class Task(BaseModel):
    passage: str
    timed: str = ""


class Mending(BaseModel):
    """Only what she changed, so that a page that was left open undoes nothing."""

    keys: list[Annotated[int, Field(ge=0, lt=2**53)]]
    pupil: str | None = None
    date: Day | None = None
    passage: str | None = None
    timed: str | None = None
    may_leave_marks: bool = False


class Upload(Task):
    """Without a `date`, it is the one in the recording, or else `file_date`."""

    audio: UploadFile
    pupil: str = ""
    date: Day | None = None
    file_date: Day | None = None


class Renaming(BaseModel):
    name: str


def class_routes(store: ClassStore, scorer: Scorer, workers: int) -> APIRouter:
    backlog = Backlog(store, scorer, workers)

    @asynccontextmanager
    async def scoring(_app: FastAPI) -> AsyncIterator[None]:
        with backlog.running():
            yield

    router = APIRouter(prefix=CLASS_PREFIX, include_in_schema=False, lifespan=scoring)
    router.include_router(desk_routes(ClassDesk(store), "/review"))
    router.include_router(_views(store, backlog))
    router.include_router(_changes(store, backlog, scorer))
    return router


def _views(store: ClassStore, backlog: Backlog) -> APIRouter:
    router, rubric = APIRouter(), shown_rubric(store.rubric)

    @router.get("/overview")
    def overview() -> dict[str, Any]:
        known = {"pupils": list(store.pupils().values()), "tasks": store.tasks()}
        return {"name": store.folder.path.name, "rubric": rubric, **known}

    @router.get("/progress")
    def progress() -> dict[str, Any]:
        return backlog.progress()

    @router.get("/readings")
    def readings() -> Response:
        return JSONResponse(store.rows())

    @router.get("/export")
    def spreadsheet() -> Response:
        return csv_download(export(store), "class.csv")

    @router.get("/pupils/{key}")
    def pupil(key: Key) -> Response:
        if not (rows := store.rows(pupil=key)):
            raise NotFoundError("The class has no such pupil. They may have been deleted.")
        read = [row["key"] for row in rows if row["rate"]]
        latest = map(store.reading, read[:LATEST_READINGS])
        sounds = sounds_to_work_on({own.id: own.marked for own in latest if own.assessment})
        return JSONResponse({"name": rows[0]["pupil"], "rows": rows, **sounds})

    @router.get("/readings/{key}")
    def record(key: Key) -> Response:
        """What the model made of it, which her marks do not change."""
        reading = store.reading(key)
        passage, timed = reading.details.passage, reading.details.timed
        answer: dict[str, Any] = {"passage": passage, "passage_key": reading.passage_key}
        if reading.assessment:
            assessment = reading.modelled
            answer["assessment"] = shown(assessment)
            answer["model_marks"] = model_marks(assessment, timed)
            answer["model_last"] = last_word_read(assessment)
        return JSONResponse(answer)

    @router.get("/readings/{key}/alike")
    def alike(key: Key) -> dict[int, str]:
        return store.dates_of_task(store.reading(key).details)

    @router.get("/readings/{key}/marks")
    def marks(key: Key) -> dict[str, Any]:
        with store.folder.lock:
            reading, (row,) = store.reading(key), store.rows(key=key)
        given = {item: mark._asdict() for item, mark in reading.marks.items()}
        habits = readings_habits(reading.marked) if reading.assessment else []
        answer = {"marks": given, "row": row, "either_time": reading.either_time, "habits": habits}
        return answer | {"word_count": reading.assessment and len(reading.modelled.words)}

    return router


def _changes(store: ClassStore, backlog: Backlog, scorer: Scorer) -> APIRouter:
    router = APIRouter()

    def passage_in(text: str) -> str:
        passage = "\n".join(text.strip().splitlines())
        parse_prompt(passage, scorer.lexicon)
        return passage

    def checked(task: Task) -> tuple[str, float | None]:
        return passage_in(task.passage), _seconds_in(task.timed)

    @router.post("/tasks")
    def check(task: Task) -> dict[str, float | None]:
        """So that a bad passage is told before a pupil has read it."""
        return {"seconds": checked(task)[1]}

    @router.post("/plan")
    def label(
        paths: Annotated[Json[list[str]], Form()],
        answers: Annotated[Json[dict[str, str]] | None, Form()] = None,
        sheet: Annotated[UploadFile | None, File()] = None,
    ) -> Plan:
        if len(paths) > MAX_FILES:
            raise UserError(f"That is over {MAX_FILES} files. Add a part of them at a time.")
        table, faults = None, []
        try:
            table = _read_sheet(sheet) if sheet else None
        except UserError as error:
            faults = [f"The spreadsheet is not used. {error}"]
        result = plan(paths, store.pupils().values(), table, answers or {})
        result.notes += faults
        return result

    @router.post("/uploads")
    def add(upload: Annotated[Upload, File()]) -> dict[str, Any]:
        name = PureWindowsPath(upload.audio.filename or "").name or "recording"
        if len(name) > MAX_FILE_NAME:
            raise UserError(f"The file's name is over the limit of {MAX_FILE_NAME} characters.")
        pupil, (passage, timed) = _name_in(upload.pupil), checked(upload)
        load_audio(data := upload.audio.file.read())
        given = Details(pupil, upload.date or _day_of(data, upload.file_date), passage, timed)
        key, is_new = store.add(data, name, given)
        stored = store.reading(key).details
        # She may have dropped the files again in order to name them.
        if pupil and not stored.pupil:
            store.describe([key], pupil=pupil, date=upload.date or stored.date)
        backlog.wake()
        is_same_task = stored.has_task_of(given)
        return {"row": store.rows(key=key)[0], "is_new": is_new, "is_same_task": is_same_task}

    @router.patch("/readings", status_code=204)
    def mend(given: Mending) -> None:
        changes = given.model_dump(exclude={"keys"}, exclude_none=True)
        readers = {"pupil": _name_in, "passage": passage_in, "timed": _seconds_in}
        changes |= {name: read(changes[name]) for name, read in readers.items() if name in changes}
        try:
            store.describe(given.keys, **changes)
        except MarksAtStakeError as error:
            raise RefusedError(409, "marks_at_stake", str(error)) from None
        backlog.wake()

    @router.post("/readings/{key}/scoring", status_code=204)
    def score_again(key: Key) -> None:
        store.score_again(key)
        backlog.wake()

    @router.patch("/readings/{key}/marks", status_code=204)
    def mark(key: Key, changes: dict[str, Value], passage: str, by: Marker = TEACHER) -> None:
        store.mark(key, changes, by, passage)

    @router.delete("/readings/{key}", status_code=204)
    def delete_reading(key: Key) -> None:
        store.delete_reading(key)

    @router.put("/pupils/{key}")
    def rename(key: Key, given: Renaming) -> dict[str, int]:
        if not (name := _name_in(given.name)):
            raise UserError("A pupil needs a name.")
        return {"key": store.rename_pupil(key, name)}

    @router.delete("/pupils/{key}", status_code=204)
    def delete_pupil(key: Key) -> None:
        store.delete_pupil(key)

    return router


def _name_in(text: str) -> str | None:
    if len(name := " ".join(text.split())) > MAX_NAME:
        raise UserError(f"The pupil's name is over the limit of {MAX_NAME} characters.")
    return name or None


def _seconds_in(timed: str) -> float | None:
    return parse_timed(timed) if timed else None


def _read_sheet(sheet: UploadFile) -> Table:
    if (sheet.size or 0) > MAX_SHEET_BYTES:
        raise UserError(f"It is over the limit of {MAX_SHEET_BYTES // 10**6} MB.")
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "sheet")).write_bytes(sheet.file.read())
        try:
            return read_table(path, sheet_columns)
        except UserError as error:
            cause = str(error).replace("an 'audio' column", "a 'file' column")
            raise UserError(cause.replace(str(path), sheet.filename or "It")) from None


def _day_of(data: bytes, file_date: datetime.date | None) -> datetime.date:
    """In this machine's time zone. A recorder's clock may say 1904, 1970 or next year."""
    days, today = [file_date], datetime.date.today()
    with suppress(ValueError, OverflowError, OSError):
        days.insert(0, datetime.datetime.fromisoformat(creation_time(data)).astimezone().date())
    return next((day for day in days if day and day.year in YEARS and day <= today), today)
