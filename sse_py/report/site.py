"""A results file as a static site: a class view, and a page for each pupil and each recording."""

import json
import logging
import math
import re
import shutil
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from joblib import Parallel, delayed

from sse_py.assess.assessment import Assessment
from sse_py.audio.decode import load_audio
from sse_py.core.errors import RecordingError, UserError
from sse_py.core.files import write_file
from sse_py.core.names import pupil_key
from sse_py.core.progress import Progress
from sse_py.core.threads import worker_count
from sse_py.report.audio_finder import AudioFinder
from sse_py.report.class_results import ClassResults
from sse_py.report.class_summary import (
    LATEST_READINGS,
    distribution,
    missed_sounds,
    shown_sounds,
    sounds_to_work_on,
)
from sse_py.report.pages import STATIC, render_page
from sse_py.report.playback import as_flac, trace_of
from sse_py.report.rows import Row, described, figures, shown_rubric
from sse_py.report.shown import FILE_FAULTS, shown, shown_id

MARKER = ".sse-report"
RECORDINGS_A_JOB = 16

log = logging.getLogger(__name__)


class _Page(NamedTuple):
    number: int
    assessment: Assessment
    by_person: dict[str, float]
    status: str
    audio: Path | str
    """The file, or why there is none."""


def write_site(results: ClassResults, folder: Path) -> None:
    _prepare(folder)
    shutil.copytree(STATIC, folder / "static", copy_function=shutil.copyfile, dirs_exist_ok=True)
    count, finder = len(results.assessments), AudioFinder(results.path)
    write = partial(_write_recording, folder / "recordings")
    pages = (
        _Page(place + 1, own, results.by_person(place), results.status(place), _audio(finder, own))
        for place, own in enumerate(results.assessments)
    )
    progress, faults = Progress("pages", count), Counter[str | None]()
    # joblib starts new processes. A fork of one that has threads can wait on a lock for ever.
    workers = min(worker_count(), math.ceil(count / RECORDINGS_A_JOB))
    pool = Parallel(workers, return_as="generator", batch_size=RECORDINGS_A_JOB)
    for fault in pool(map(delayed(write), pages)):
        faults[fault] += 1
        progress.update(faults.total())
    for fault in filter(None, faults):
        log.warning("%d of %d pages have no audio. %s", faults[fault], count, fault)
    pupils = _pupils(results)
    for number, places in enumerate(pupils, 1):
        write_file(
            folder / "pupils" / f"{number}.html", _pupil_page(results, number, places, folder)
        )
    listed = {"rubric": shown_rubric(results.rubric), "rows": _rows(results, pupils)}
    # A script, since a page that is opened as a file may not fetch one.
    write_file(folder / "static" / "rows.js", f"const REPORT = {json.dumps(listed)};\n")
    write_file(folder / "index.html", _class_page(results))


def _prepare(folder: Path) -> None:
    """An earlier report's recordings are removed, or they would be shared with this one."""
    if folder.exists() and any(folder.iterdir()) and not (folder / MARKER).exists():
        raise UserError(f"{folder} is not empty, and is not a report. Name a new folder.")
    (folder / "recordings").mkdir(parents=True, exist_ok=True)
    write_file(folder / MARKER, "`sse report` may replace the report in this folder.\n")
    (folder / "index.html").unlink(missing_ok=True)
    for path in [*folder.glob("recordings/*"), *folder.glob("pupils/*")]:
        if re.fullmatch(r"\d+\.(html|sse\.flac)", path.name):
            path.unlink()


def _audio(finder: AudioFinder, assessment: Assessment) -> Path | str:
    try:
        return finder.find(assessment)
    except RecordingError as error:
        return str(error)


def _audio_name(number: int) -> str:
    return f"{number}.sse.flac"


def _write_recording(folder: Path, page: _Page) -> str | None:
    """Returns why the page has no audio, if it has none."""
    data: dict[str, Any] = {
        "assessment": shown(page.assessment) | {"status": page.status},
        "by_person": page.by_person,
        "audio_fault": page.audio if isinstance(page.audio, str) else None,
    }
    if isinstance(page.audio, Path):
        try:
            samples, name = load_audio(page.audio), _audio_name(page.number)
            write_file(folder / name, as_flac(samples))
            data |= {"audio": name, "trace": trace_of(samples).model_dump()}
        except RecordingError as error:
            data["audio_fault"] = FILE_FAULTS.get(error.code, str(error))
    html = render_page("recording.html", number=page.number, data=data)
    write_file(folder / f"{page.number}.html", html)
    return data["audio_fault"]


def _pupils(results: ClassResults) -> list[list[int]]:
    """The places of each one's recordings."""
    places = defaultdict(list)
    for place, assessment in enumerate(results.assessments):
        places[pupil_key(assessment.speaker or "")].append(place)
    return [own for name, own in places.items() if name]


def _rows(results: ClassResults, pupils: list[list[int]]) -> list[Row]:
    pupil_of = {place: number for number, own in enumerate(pupils, 1) for place in own}
    return [
        {"key": place + 1, "pupil_key": pupil_of.get(place), "status": results.status(place)}
        | described(shown_id(own.id) or str(place + 1), own.speaker, own.text, own.date)
        | figures(own, results.by_person(place))
        | {"is_unread": own.status == "off_prompt"}
        for place, own in enumerate(results.assessments)
    ]


def _pupil_page(results: ClassResults, number: int, places: list[int], folder: Path) -> str:
    own = [(place + 1, results.assessments[place]) for place in places]
    latest = dict(sorted(own, key=lambda pair: pair[1].date or "")[-LATEST_READINGS:])
    paths = {key: f"recordings/{_audio_name(key)}" for key in latest}
    return render_page(
        "pupil.html",
        number=number,
        name=results.assessments[places[0]].speaker,
        sounds=sounds_to_work_on(latest),
        audio={key: f"../{path}" for key, path in paths.items() if (folder / path).exists()},
    )


def _class_page(results: ClassResults) -> str:
    assessments, rubric = results.assessments, results.rubric
    places = range(len(assessments))
    finals = (results.final_scores(place).get(rubric.main_aspect) for place in places)
    values = [value for value in finals if value is not None]
    return render_page(
        "class.html",
        title=results.path.stem,
        count=len(assessments),
        rubric=rubric,
        unused_reviews=results.unused_reviews,
        statuses=Counter(map(results.status, places)),
        median=median(values) if values else None,
        distribution=distribution(values, rubric.scale) if values else [],
        sounds=shown_sounds(missed_sounds(assessments)),
    )
