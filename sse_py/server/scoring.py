"""The scoring calls."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import PureWindowsPath
from typing import Annotated, Any

from fastapi import APIRouter, File, Form, Response, UploadFile
from pydantic import BaseModel

from sse_py.assess.assessment import Assessment
from sse_py.assess.scorer import Scorer
from sse_py.audio.decode import load_audio
from sse_py.server.playable import Playable
from sse_py.server.refusals import Refusal

SCORE_PATH, FEEDBACK_PATH = "/v1/score", "/v1/feedback"
TOO_BIG = ("too_large", "too_long", "prompt_too_long")
REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Refusal, "description": description}
    for status, description in {
        401: "The token is missing or wrong.",
        413: "Over 200 MB, 10 minutes or 2,000 words.",
        422: "The form, the audio or the prompt is at fault.",
        503: "The queue is full. Wait for Retry-After seconds.",
    }.items()
}

AudioField = Annotated[
    UploadFile, File(description="The recording, in any format that FFmpeg reads.")
]
TextField = Annotated[
    str | None, Form(description="The prompt. Without it, speech is transcribed.")
]
PhonesField = Annotated[str | None, Form(description="Its pronunciation, as in `W IY | K AO L`.")]


def scoring_routes(scorer: Scorer, workers: int) -> APIRouter:
    router, pool = APIRouter(), ThreadPoolExecutor(workers, "scorer")

    async def answer(
        upload: UploadFile,
        text: str | None,
        phones: str | None,
        present: Callable[[Assessment, bytes], BaseModel],
    ) -> Response:
        def work() -> Response:
            # Read only now, so that a waiting upload takes no memory.
            data, name = upload.file.read(), PureWindowsPath(upload.filename or "")
            assessment = scorer.score(data, text, phones=phones, id=name.stem or None)
            assessment.audio = name.name or None
            if assessment.status != "error":
                return _json(present(assessment, data), 200)
            return _json(assessment, 413 if assessment.reasons[0].code in TOO_BIG else 422)

        return await asyncio.wrap_future(pool.submit(work))

    @router.post(SCORE_PATH, response_model=Assessment, responses=REFUSALS)
    async def score(
        audio: AudioField, text: TextField = None, phones: PhonesField = None
    ) -> Response:
        """Assess one recording. Check `status`: `scores` is null where there is no speech."""
        return await answer(audio, text, phones, lambda assessment, _data: assessment)

    @router.post(FEEDBACK_PATH, include_in_schema=False)
    async def feedback(audio: AudioField, text: TextField = None) -> Response:
        return await answer(audio, text, None, lambda a, data: Playable.of(a, load_audio(data)))

    return router


def _json(body: BaseModel, status: int) -> Response:
    return Response(body.model_dump_json(), status, media_type="application/json")
