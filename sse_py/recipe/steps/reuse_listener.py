"""Take the listener from the initial model, so that no native speech is needed."""

from sse_py.core.files import folder_digest, write_json
from sse_py.model.folder import Model
from sse_py.recipe.assembly import LIMITS_FILE, initial_folder
from sse_py.recipe.engine.step import Job, Step


def _run(job: Job) -> None:
    model = Model.load(initial_folder(job))
    model.listener.save(job.folder)
    write_json(job.folder / LIMITS_FILE, model.policy.model_dump(include={"wrong_sound_above"}))


STEP = Step(stage=10, inputs={}, options=lambda job: folder_digest(initial_folder(job)), run=_run)
