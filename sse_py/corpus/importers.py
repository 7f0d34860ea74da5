"""The table of rated corpora, by `corpus.kind`."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from sse_py.core.config import CorpusConfig
from sse_py.core.errors import UserError, require_known, suggest
from sse_py.core.rubric import Rubric, Scale
from sse_py.corpus.custom import import_custom
from sse_py.corpus.speechocean762 import import_speechocean762
from sse_py.tables.corpus import Corpus

IMPORTERS: dict[str, Callable[[Path, CorpusConfig, Path], Corpus]] = {
    "custom": import_custom,
    "speechocean762": import_speechocean762,
}


def import_corpus(path: Path, config: CorpusConfig, clips: Path) -> Corpus:
    """Import a corpus, with the aspects and the scale that the configuration names.

    `clips` is a folder where an importer may write audio that is not yet a file of its own.
    """
    require_known(config.kind, IMPORTERS, "corpus.kind")
    corpus = IMPORTERS[config.kind](path, config, clips)
    assert corpus.rubric is not None
    aspects = config.aspects or corpus.rubric.aspects
    for name in aspects:
        if name not in corpus.rubric.aspects:
            raise UserError(
                f"{path} does not rate '{name}'. {suggest(name, corpus.rubric.aspects)}"
            )
    scale = (
        Scale(low=config.scale[0], high=config.scale[1]) if config.scale else corpus.rubric.scale
    )
    corpus.rubric = Rubric(aspects=aspects, scale=scale)
    corpus.utterances = [
        replace(u, ratings={name: u.ratings[name] for name in aspects if name in u.ratings})
        for u in corpus.utterances
    ]
    return corpus
