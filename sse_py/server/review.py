"""The review desk's calls. A client names a recording by its key, and never by a path."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from sse_py.review.desk import Desk
from sse_py.review.queue import Reviewable
from sse_py.server.playable import Playable

Marker = Annotated[str, Query(min_length=1, max_length=100)]
TEACHER = "the teacher"


def desk_routes(desk: Reviewable, prefix: str) -> APIRouter:
    router = APIRouter(prefix=prefix, include_in_schema=False)

    @router.get("")
    def queue() -> dict[str, Any]:
        main = desk.rubric.main_aspect
        aspects = sorted(desk.rubric.aspects, key=lambda aspect: aspect != main)
        described = {"name": desk.name, "scale": desk.rubric.scale}
        return {**described, "aspects": aspects, "recordings": desk.queue()}

    @router.get("/scores")
    def scores() -> dict[str, dict[str, float]]:
        return desk.scores()

    @router.get("/recordings/{key}")
    def playable(key: str) -> Playable:
        return Playable.stored(desk.assessment(key), lambda: desk.audio_of(key))

    @router.patch("/recordings/{key}/scores", status_code=204)
    def save(key: str, scores: dict[str, float | None], by: Marker = TEACHER) -> None:
        desk.record(key, scores, by)

    return router


def review_routes(desk: Desk) -> APIRouter:
    router = desk_routes(desk, "/v1/review")

    @router.get("/unused")
    def unused() -> list[str]:
        return desk.describe_unused()

    @router.get("/export")
    def export(people_only: bool = False) -> Response:
        return csv_download(desk.export(people_only), "final-scores.csv")

    return router


def csv_download(table: bytes, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(table, media_type="text/csv", headers=headers)
