"""Take the TDNN from the model that init_model names, so that no native speech is needed."""

import shutil

from sse_py.core.files import folder_digest, write_json
from sse_py.model.folder import Model
from sse_py.recipe.assembly import initial_folder
from sse_py.recipe.engine.step import Job, Step
from sse_py.recipe.stores import describe_encoders


def _run(job: Job) -> None:
    model = Model.load(initial_folder(job))
    model.tdnn.save(job.folder)
    write_json(job.folder / "encoders.json", describe_encoders(model.info.encoders))
    shutil.copyfile(initial_folder(job) / "README.md", job.folder / "README.md")


STEP = Step(stage=4, inputs={}, options=lambda job: folder_digest(initial_folder(job)), run=_run)
