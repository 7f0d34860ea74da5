"""Compile the lexicon and the language model into icefall's lang folder, with k2."""

import shutil

from sse_py.recipe.engine.step import Job, Step


def _run(job: Job) -> None:
    from sse_py.train.asr.k2_graphs import compile_graphs

    for path in job.inputs["dict"].glob("*.txt"):
        shutil.copyfile(path, job.folder / path.name)
    compile_graphs(job.folder)


STEP = Step(stage=2, environment="k2", inputs=("dict",), run=_run)
