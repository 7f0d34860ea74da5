"""The user's own corpus: a table, a Kaldi data folder or lhotse manifests."""

from dataclasses import replace
from pathlib import Path

from sse_py.core.config import CorpusConfig
from sse_py.core.errors import UserError
from sse_py.corpus.clips import Clips
from sse_py.corpus.toolkits import kaldi_folders, lhotse_manifests, read_kaldi, read_lhotse
from sse_py.tables.corpus import Corpus
from sse_py.tables.rated_table import corpus_of
from sse_py.tables.table import read_table

BLANK_COLUMN = "no rating"


def import_custom(path: Path, config: CorpusConfig, clips_folder: Path) -> Corpus:
    clips = Clips(clips_folder, config.allow_commands)
    if kaldi_folders(path):
        table = read_kaldi(path, clips)
    elif lhotse_manifests(path):
        table = read_lhotse(path, clips)
    elif path.is_dir():
        raise UserError(
            f"{path} has no wav.scp and no lhotse manifests, and is not the folder above "
            "LibriSpeech's parts. For a table, name its file."
        )
    else:
        table = read_table(path)
    if config.aspects == []:
        table = replace(table, columns=[*table.columns, BLANK_COLUMN])
        config = config.model_copy(update={"aspects": [BLANK_COLUMN], "scale": (0, 1)})
    return corpus_of(table, path, config)
