"""Compile the lexicon and the language model into icefall's lang folder, with k2."""

import shutil

from sse_py.asr.k2_graphs import compile_graphs
from sse_py.stages.step import Job, Step


def _run(job: Job) -> None:
    for path in job.inputs["dict"].glob("*.txt"):
        shutil.copyfile(path, job.folder / path.name)
    compile_graphs(job.folder)


STEP = Step(inputs={"dict": "prepare_dict"}, run=_run)
