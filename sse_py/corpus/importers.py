"""The table of importers, by `kind`. Each serves any role."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from sse_py.core.config import CorpusConfig
from sse_py.core.errors import UserError, require_known, suggest
from sse_py.core.rubric import Rubric, Scale
from sse_py.corpus.custom import import_custom
from sse_py.corpus.librispeech import TRANSCRIPTS, import_librispeech
from sse_py.corpus.speech_commands import RECORDINGS, import_speech_commands
from sse_py.corpus.speechocean762 import import_speechocean762
from sse_py.tables.corpus import Corpus

IMPORTERS: dict[str, Callable[[Path, CorpusConfig, Path], Corpus]] = {
    "custom": import_custom,
    "librispeech": import_librispeech,
    "speech_commands": import_speech_commands,
    "speechocean762": import_speechocean762,
}
LAYOUTS = {
    "librispeech": TRANSCRIPTS,
    "speech_commands": RECORDINGS,
    "speechocean762": "WAVE/SPEAKER*",
}


def kind_of(path: Path) -> str:
    return next((kind for kind, files in LAYOUTS.items() if any(path.glob(files))), "custom")


def import_corpus(path: Path, config: CorpusConfig, clips: Path) -> Corpus:
    """Import a corpus, with the aspects and the scale that the configuration names.

    `clips` is a folder where an importer may write audio that is not yet a file of its own.
    Where the aspects are an empty list, the corpus is read without ratings.
    """
    require_known(config.kind, IMPORTERS, "corpus.kind")
    corpus = IMPORTERS[config.kind](path, config, clips)
    if config.aspects == []:
        return replace(
            corpus, utterances=[u.without_ratings() for u in corpus.utterances], rubric=None
        )
    if corpus.rubric is None:
        raise UserError(f"{path} has no ratings. Give it the role 'unrated' or 'native'.")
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
