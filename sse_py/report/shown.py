"""An assessment as pages show it. A page may be shared, so it tells of no one's folders."""

from pathlib import PureWindowsPath
from typing import Any

from sse_py.assess.assessment import Assessment
from sse_py.report.advice import delivery_summary, label_of, pace_of, remarks, spelt_parts
from sse_py.report.habits import readings_habits

FILE_FAULTS = {
    "missing_audio": "The audio file was not found.",
    "bad_audio": "The audio file could not be read.",
}


def shown_id(id: str | None) -> str | None:
    """A table's default id is its audio's path, which may be a full one."""
    path = PureWindowsPath(id or "")
    return path.name if path.root else id


def shown(assessment: Assessment) -> dict[str, Any]:
    fields = assessment.model_dump(exclude={"audio", "audio_path"})
    fields.update(
        id=shown_id(assessment.id), pace=pace_of(assessment), flow=delivery_summary(assessment)
    )
    fields["habits"] = readings_habits(assessment)
    for reason in fields["reasons"]:
        # A file that was never read has no digest, and its message may name its path.
        if not assessment.audio_digest:
            reason["message"] = FILE_FAULTS.get(reason["code"], reason["message"])
    for word, own in zip(fields["words"], assessment.words, strict=True):
        word.update(label=label_of(own), parts=spelt_parts(own))
        word.update(remarks=remarks(own), misstressed=own.is_misstressed)
        for phone, is_missed in zip(word["phones"], own.missed, strict=True):
            phone["missed"] = is_missed
    return fields
