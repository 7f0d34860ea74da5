"""A results file as a static site: a class view, and a page for each recording."""

import logging
import os
import re
import shutil
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

from sse_py.assess.assessment import Assessment
from sse_py.core.errors import RecordingError, UserError
from sse_py.core.progress import Progress
from sse_py.report.class_results import ClassResults
from sse_py.report.class_summary import distribution, missed_sounds
from sse_py.report.pages import STATIC, render_page
from sse_py.report.playback import as_flac, scored_samples, trace_of

MARKER = ".sse-report"
MAX_JOBS = 8
RECORDINGS_A_JOB = 16

log = logging.getLogger(__name__)


def write_site(results: ClassResults, folder: Path) -> None:
    _prepare(folder)
    shutil.copytree(STATIC, folder / "static", copy_function=shutil.copyfile, dirs_exist_ok=True)
    count = len(results.assessments)
    write = partial(_write_recording, folder / "recordings", results.path, count)
    progress, faults = Progress("pages", count), Counter[str | None]()
    with ProcessPoolExecutor(min(os.cpu_count() or 1, MAX_JOBS, count)) as pool:
        numbers = range(1, count + 1)
        for fault in pool.map(write, numbers, results.assessments, chunksize=RECORDINGS_A_JOB):
            faults[fault] += 1
            progress.update(faults.total())
    for fault in filter(None, faults):
        log.warning("%d of %d pages have no audio. %s", faults[fault], count, fault)
    (folder / "index.html").write_text(_class_page(results), encoding="utf-8")


def _prepare(folder: Path) -> None:
    """An earlier report's recordings are removed, or they would be shared with this one."""
    if folder.exists() and any(folder.iterdir()) and not (folder / MARKER).exists():
        raise UserError(f"{folder} is not empty, and is not a report. Name a new folder.")
    (folder / "recordings").mkdir(parents=True, exist_ok=True)
    (folder / MARKER).write_text("`sse report` may replace the report in this folder.\n")
    (folder / "index.html").unlink(missing_ok=True)
    for path in (folder / "recordings").iterdir():
        if re.fullmatch(r"\d+\.(html|sse\.flac)", path.name):
            path.unlink()


def _write_recording(
    folder: Path, results: Path, count: int, number: int, assessment: Assessment
) -> str | None:
    """Returns why the page has no audio, if it has none."""
    # The page may be shared, and the path would tell of the teacher's folders.
    shown = {"assessment": assessment.model_dump(exclude={"audio", "audio_path"})}
    playback, fault = {}, None
    try:
        samples = scored_samples(assessment, results)
        (folder / f"{number}.sse.flac").write_bytes(as_flac(samples))
        playback = {"audio": f"{number}.sse.flac", "trace": trace_of(samples).model_dump()}
    except RecordingError as error:
        fault = str(error)
    page = render_page(
        "recording.html",
        assessment=assessment,
        number=number,
        count=count,
        data={**shown, **playback, "audio_fault": fault},
    )
    (folder / f"{number}.html").write_text(page, encoding="utf-8")
    return fault


def _class_page(results: ClassResults) -> str:
    assessments, rubric = results.assessments, results.rubric
    values = [score.value for a in assessments if (score := results.main_score(a))]
    return render_page(
        "class.html",
        title=results.path.stem,
        assessments=assessments,
        rubric=rubric,
        has_speakers=any(assessment.speaker for assessment in assessments),
        statuses=Counter(assessment.status for assessment in assessments),
        median=median(values) if values else None,
        distribution=distribution(values, rubric.scale) if values else [],
        sounds=missed_sounds(assessments),
    )
