"""The review desk's calls. A client names a recording by its key, and never by a path."""

from typing import Any

from fastapi import APIRouter, Response

from sse_py.assess.assessment import Assessment
from sse_py.audio.decode import load_audio
from sse_py.core.errors import RecordingError, UserError
from sse_py.report.shown import shown, shown_id
from sse_py.review.desk import BadScoreError, Desk, is_flagged
from sse_py.server.playable import Playable
from sse_py.server.refusals import RefusedError


def review_routes(desk: Desk) -> APIRouter:
    router = APIRouter(prefix="/v1/review", include_in_schema=False)

    def recording(key: str) -> Assessment:
        if key not in desk.recordings:
            raise RefusedError(404, "not_found", "The results file has no such recording.")
        return desk.recordings[key]

    @router.get("")
    def queue() -> dict[str, Any]:
        ordered = ((key, desk.recordings[key]) for key in desk.most_doubtful_first())
        rows = [
            {"key": key, "id": shown_id(own), "speaker": own.speaker, "flagged": is_flagged(own)}
            for key, own in ordered
        ]
        main = desk.rubric.main_aspect
        aspects = sorted(desk.rubric.aspects, key=lambda aspect: aspect != main)
        described = {"name": desk.results.path.name, "scale": desk.rubric.scale}
        return {**described, "aspects": aspects, "recordings": rows}

    @router.get("/scores")
    def scores() -> dict[str, dict[str, float]]:
        return desk.store.scores()

    @router.get("/export")
    def export(people_only: bool = False) -> Response:
        download = {"Content-Disposition": 'attachment; filename="final-scores.csv"'}
        return Response(desk.export(people_only), media_type="text/csv", headers=download)

    @router.get("/recordings/{key}")
    def playable(key: str) -> Playable:
        assessment = recording(key)
        try:
            return Playable.of(assessment, load_audio(desk.audio.find(assessment)))
        except RecordingError as error:
            return Playable(assessment=shown(assessment), audio_fault=str(error))

    @router.patch("/recordings/{key}/scores", status_code=204)
    def save(key: str, scores: dict[str, float | None]) -> None:
        recording(key)
        try:
            desk.record(key, scores)
        except BadScoreError as error:
            raise RefusedError(422, "bad_score", str(error)) from None
        except UserError as error:
            raise RefusedError(500, "not_saved", str(error)) from None

    return router
