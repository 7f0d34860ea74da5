"""Download a public corpus or, with corpus.synthetic, synthesise one in the same layout.

OUTPUT has the corpus's name. Unless others are listed, `learners` is SpeechOcean762, and `native`
is Mini LibriSpeech.
"""

from sse_py.core.config import ROLES, CorpusSource
from sse_py.core.errors import require_known
from sse_py.corpus.download import RELEASES, download
from sse_py.recipe.engine.step import Job, Step


def _source(job: Job) -> CorpusSource:
    listed = {s.name: s for s in job.config.sources(*ROLES) if s.download}
    require_known(job.output.name, listed, "corpus to download")
    return listed[job.output.name]


def _options(job: Job) -> object:
    source = _source(job)
    if job.config.corpus.synthetic:
        return [source.role, job.sections("demo", "seed")]
    return source.download


def _run(job: Job) -> None:
    source = _source(job)
    if job.config.corpus.synthetic:
        from sse_py.experiments import demo

        write = demo.write_native if source.role == "native" else demo.write_learners
        write(job.config.demo, job.config.seed, job.folder)
    else:
        require_known(str(source.download), RELEASES, "download")
        download(RELEASES[str(source.download)], job.scratch, job.folder)


STEP = Step(
    stage=0,
    options=_options,
    run=_run,
    follows_its_code=lambda job: job.config.corpus.synthetic,
)
