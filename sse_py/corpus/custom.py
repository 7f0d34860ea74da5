"""The user's own corpus: a table, a Kaldi data folder or lhotse manifests."""

from pathlib import Path

from sse_py.core.config import CorpusConfig
from sse_py.core.errors import UserError
from sse_py.corpus.clips import Clips
from sse_py.corpus.toolkits import kaldi_folders, lhotse_manifests, read_kaldi, read_lhotse
from sse_py.tables.corpus import Corpus
from sse_py.tables.rated_table import corpus_of
from sse_py.tables.table import read_table


def import_custom(path: Path, config: CorpusConfig, clips_folder: Path) -> Corpus:
    clips = Clips(clips_folder, config.allow_commands)
    if kaldi_folders(path):
        table = read_kaldi(path, clips)
    elif lhotse_manifests(path):
        table = read_lhotse(path, clips)
    elif path.is_dir():
        raise UserError(
            f"{path} has no wav.scp and no lhotse manifests. For a table, name its file."
        )
    else:
        table = read_table(path)
    return corpus_of(table, path, config)
