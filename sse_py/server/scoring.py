"""The scoring calls."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import PureWindowsPath
from typing import Annotated, Any

from fastapi import APIRouter, File, Form, Request, Response, UploadFile
from pydantic import BaseModel

from sse_py.assess.assessment import Assessment
from sse_py.assess.scorer import Scorer
from sse_py.audio.decode import load_audio
from sse_py.core.cancelling import cancelled_by
from sse_py.core.frames import SAMPLE_RATE
from sse_py.server.access import SCORE_PATH
from sse_py.server.habits import TakeLeans
from sse_py.server.playable import Playable
from sse_py.server.refusals import Refusal, RefusedError, status_of
from sse_py.text.prompt import word_alone

FEEDBACK_PATH = "/v1/feedback"
FIELDS = ("audio", "text", "phones", "choices", "timed")
HUNG_UP = 499
REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Refusal, "description": description}
    for status, description in {
        401: "The token is missing or wrong.",
        413: "Over 200 MB, 10 minutes or 2,000 words.",
        422: "The form, the audio or the prompt is at fault.",
        500: "The server failed at this request, and goes on with the others.",
        503: "The queue is full. Wait for Retry-After seconds.",
    }.items()
}

AudioField = Annotated[
    UploadFile, File(description="The recording, in any format that FFmpeg reads.")
]
# The docs' form starts with each field's example, which would otherwise be the word "string".
TextField = Annotated[
    str, Form(description="The prompt. Without it, speech is transcribed.", examples=[""])
]
PhonesField = Annotated[
    str, Form(description="Its pronunciation, as in `W IY | K AO L`.", examples=[""])
]
ChoicesField = Annotated[
    str, Form(description="Prompts of which one was said, as in `ship|sheep`.", examples=[""])
]
TimedField = Annotated[
    str, Form(description="The seconds given for a timed reading, such as `60`.", examples=[""])
]


class Take(Playable):
    leans: TakeLeans


def scoring_routes(scorer: Scorer, workers: int) -> APIRouter:
    router, pool = APIRouter(), ThreadPoolExecutor(workers, "scorer")

    # An upload is read only when its turn comes, so that a waiting one takes no memory.
    @router.post(SCORE_PATH, response_model=Assessment, responses=REFUSALS)
    async def score(
        request: Request,
        audio: AudioField,
        text: TextField = "",
        phones: PhonesField = "",
        choices: ChoicesField = "",
        timed: TimedField = "",
    ) -> Response:
        """Assess one recording. Check `status`, since `scores` may be null."""

        def work() -> Response:
            name = PureWindowsPath(audio.filename or "")
            assessment = scorer.score(
                audio.file.read(),
                text or None,
                phones=phones or None,
                choices=choices or None,
                timed=timed or None,
                id=name.stem or None,
            )
            assessment.audio = name.name or None
            return _answer(assessment)

        await _refuse_other_fields(request)
        return await _while_connected(request, pool, work)

    @router.post(FEEDBACK_PATH, include_in_schema=False)
    async def feedback(
        request: Request,
        audio: AudioField,
        text: TextField = "",
        word: Annotated[int | None, Form()] = None,
        choices: ChoicesField = "",
    ) -> Response:
        """With `word`, the recording is of the word at that offset of the text, alone."""

        def work() -> Response:
            said, phones = (text, None) if word is None else word_alone(text, word, scorer.lexicon)
            samples = load_audio(audio.file.read())
            assessment = scorer.score(
                samples,
                said or None,
                phones=phones,
                choices=choices or None,
                sample_rate=SAMPLE_RATE,
            )
            if assessment.status == "error":
                return _answer(assessment)
            playable = Playable.of(assessment, samples)
            return _json(Take(**dict(playable), leans=TakeLeans.of(assessment)), 200)

        return await _while_connected(request, pool, work)

    return router


async def _refuse_other_fields(request: Request) -> None:
    """A prompt under another name would go unread, and any reading would then score well."""
    names = [name for name, _ in (await request.form()).multi_items()]
    faults = [f"{name!a} is no field of this form." for name in names if name not in FIELDS]
    faults += [f"{name!a} is given twice." for name in FIELDS if names.count(name) > 1]
    misplaced = (name for name in request.query_params if name in FIELDS)
    faults += [f"{name!a} belongs in the form, not the address." for name in misplaced]
    if faults:
        raise RefusedError(422, "bad_request", f"{faults[0]} Its fields: {', '.join(FIELDS)}.")


async def _while_connected(
    request: Request, pool: ThreadPoolExecutor, work: Callable[[], Response]
) -> Response:
    """If the client hangs up, work that waits is dropped and work that has begun is cut short."""
    hung_up = threading.Event()

    def run() -> Response:
        with cancelled_by(hung_up):
            return work()

    async def watch() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        hung_up.set()
        job.cancel()

    job = pool.submit(run)
    watcher, answer = asyncio.create_task(watch()), asyncio.wrap_future(job)
    try:
        await asyncio.wait([answer])
    finally:
        watcher.cancel()
    is_dropped = answer.cancelled() or (answer.exception() and hung_up.is_set())
    return Response(status_code=HUNG_UP) if is_dropped else answer.result()


def _answer(assessment: Assessment) -> Response:
    if assessment.status != "error":
        return _json(assessment, 200)
    return _json(assessment, status_of(assessment.reasons[0].code))


def _json(body: BaseModel, status: int) -> Response:
    return Response(body.model_dump_json(), status, media_type="application/json")
