"""Download a public corpus or, with corpus.synthetic, synthesise one in the same layout.

An OUTPUT named `learners` gets SpeechOcean762, and one named `native` gets Mini LibriSpeech.
"""

from sse_py.core.errors import UserError
from sse_py.recipe.engine.step import Job, Row, Step


def _options(job: Job) -> Row:
    part = job.output.name
    if part not in ("learners", "native"):
        raise UserError(f"OUTPUT must be a folder named 'learners' or 'native', not '{part}'.")
    return {"part": part, **(job.sections("demo", "seed") if job.config.corpus.synthetic else {})}


def _run(job: Job) -> None:
    native = job.output.name == "native"
    if job.config.corpus.synthetic:
        from sse_py.experiments import demo

        write = demo.write_native if native else demo.write_learners
        write(job.config.demo, job.config.seed, job.folder)
    else:
        from sse_py.corpus.download import MINI_LIBRISPEECH, SPEECHOCEAN762, download

        download(MINI_LIBRISPEECH if native else SPEECHOCEAN762, job.scratch, job.folder)


STEP = Step(
    stage=0,
    inputs={},
    options=_options,
    run=_run,
    follows_its_code=lambda job: job.config.corpus.synthetic,
)
