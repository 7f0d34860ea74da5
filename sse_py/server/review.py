"""The review desk's calls. A client names a recording by its key, and never by a path."""

from typing import Any

from fastapi import APIRouter, Response

from sse_py.assess.assessment import Assessment
from sse_py.core.errors import RecordingError, UserError
from sse_py.report.playback import scored_samples
from sse_py.review.desk import BadScoreError, Desk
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
        reviews = desk.store.scores()
        rows = [
            {
                "key": key,
                **desk.recordings[key].model_dump(include={"id", "speaker", "status"}),
                "scores": reviews.get(key, {}),
            }
            for key in desk.most_doubtful_first()
        ]
        return {"name": desk.results.path.name, **desk.rubric.model_dump(), "recordings": rows}

    @router.get("/export")
    def export(people_only: bool = False) -> Response:
        download = {"Content-Disposition": 'attachment; filename="final-scores.csv"'}
        return Response(desk.export(people_only), media_type="text/csv", headers=download)

    @router.get("/recordings/{key}")
    def playable(key: str) -> Playable:
        assessment = recording(key)
        try:
            return Playable.of(assessment, scored_samples(assessment, desk.results.path))
        except RecordingError as error:
            return Playable(assessment=assessment, audio_fault=str(error))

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
