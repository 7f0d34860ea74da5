"""Take the TDNN from the model that init_model names, so that no native speech is needed."""

import shutil
from pathlib import Path

from sse_py.core.errors import UserError
from sse_py.core.files import folder_digest, write_json
from sse_py.model.folder import Model
from sse_py.model.location import initial_model
from sse_py.recipe.engine.step import Job, Step
from sse_py.recipe.stores import describe_encoders


def _folder(job: Job) -> Path:
    folder = initial_model(job.config.init_model)
    if folder is None:
        raise UserError("init_model is 'none', so there is no TDNN to reuse. Use train_tdnn.sh.")
    return folder


def _run(job: Job) -> None:
    model = Model.load(_folder(job))
    model.tdnn.save(job.folder)
    write_json(job.folder / "encoders.json", describe_encoders(model.info.encoders))
    shutil.copyfile(_folder(job) / "README.md", job.folder / "README.md")


STEP = Step(stage=4, inputs={}, options=lambda job: folder_digest(_folder(job)), run=_run)
