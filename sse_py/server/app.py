"""The web application: its routes, behind its guards."""

import mimetypes
from pathlib import Path

from fastapi import Depends, FastAPI
from fastapi.responses import HTMLResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline

from sse_py import __version__
from sse_py.assess.scorer import Scorer
from sse_py.classroom.store import ClassStore
from sse_py.report.minimal_pairs import MINIMAL_PAIRS
from sse_py.report.pages import STATIC, render_page
from sse_py.review.desk import Desk
from sse_py.server.access import DOCS_PATH, HEALTH_PATH, SCORE_PATH, Access, AccessControl
from sse_py.server.classroom import UPLOAD_PATHS, class_routes
from sse_py.server.habits import habit_routes
from sse_py.server.limits import Limits
from sse_py.server.refusals import InternalErrors, RefusedError, handle_refusals
from sse_py.server.review import review_routes
from sse_py.server.scoring import FEEDBACK_PATH, scoring_routes
from sse_py.text.phones import IPA

CLASS_PAGES = {
    "": "class_home.html",
    "add": "class_add.html",
    "readings": "class_readings.html",
    "reading": "class_reading.html",
    "pupil": "class_pupil.html",
    "review": "class_desk.html",
}
FILE_TYPES = {".js": "text/javascript", ".css": "text/css", ".png": "image/png"}
"""Windows takes types from its registry, where any program may have made scripts plain text."""


def create_app(
    scorer: Scorer,
    desk: Desk | None,
    store: ClassStore | None,
    access: Access,
    workers: int,
    queue: int,
) -> FastAPI:
    """`workers` recordings are scored at once, and `queue` more may wait."""
    app = FastAPIOffline(
        DOCS_PATH,
        redoc_url=None,
        title="sse",
        summary="Score learners' spoken English.",
        version=__version__,
        swagger_ui_parameters={"validatorUrl": None},
    )
    handle_refusals(app)
    # This only gives the docs their Authorize button. AccessControl checks the token.
    documented = [Depends(HTTPBearer(auto_error=False))] if access.token else []
    app.include_router(scoring_routes(scorer, workers), dependencies=documented)
    app.include_router(habit_routes())
    if desk:
        app.include_router(review_routes(desk))
    if store:
        app.include_router(class_routes(store, scorer, workers))

    @app.get(HEALTH_PATH)
    async def health() -> dict[str, str]:
        """It answers once the model is loaded, also when the queue is full. It needs no token."""
        return {"status": "ok", "version": __version__}

    @app.get("/", include_in_schema=False)
    async def home() -> HTMLResponse:
        page = render_page("home.html", has_desk=bool(desk), minimal_pairs=MINIMAL_PAIRS, ipa=IPA)
        return HTMLResponse(page)

    @app.get("/review", include_in_schema=False)
    async def review() -> HTMLResponse:
        if not desk:
            raise RefusedError(404, "not_found", "Start the server with --review RESULTS.jsonl.")
        return HTMLResponse(render_page("desk.html"))

    @app.get("/class/{page:path}", include_in_schema=False)
    async def class_page(page: str) -> HTMLResponse:
        if not store:
            raise RefusedError(404, "not_found", "Start the server with --class DIR.")
        if page not in CLASS_PAGES:
            raise RefusedError(404, "not_found", "The class has no such page.")
        return HTMLResponse(render_page(CLASS_PAGES[page], page=page, root="../"))

    for suffix, kind in FILE_TYPES.items():
        mimetypes.add_type(kind, suffix)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.mount("/scripts", StaticFiles(directory=Path(__file__).with_name("static")))
    # Learners who fill their queue must not shut the teacher out.
    queues = dict.fromkeys((SCORE_PATH, FEEDBACK_PATH), "public")
    queues |= dict.fromkeys(UPLOAD_PATHS, "class")
    app.add_middleware(Limits, queues=queues, places=workers + queue)
    app.add_middleware(InternalErrors)
    app.add_middleware(AccessControl, access=access)
    return app
