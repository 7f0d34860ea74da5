"""LibriSpeech (Panayotov et al., 2015).

lhotse's own recipe drops a recording whose file is missing and stops at one that is damaged, and
validation must list both.
"""

from pathlib import Path

from sse_py.core.config import CorpusConfig
from sse_py.core.errors import UserError
from sse_py.corpus.kaldi_files import read_mapping
from sse_py.tables.corpus import Corpus
from sse_py.tables.utterance import Utterance

TRANSCRIPTS = "*/*/*/*.trans.txt"


def import_librispeech(root: Path, _config: CorpusConfig, _clips: Path) -> Corpus:
    """Every part under `root`, such as train-clean-5, is training speech."""
    transcripts = sorted(root.glob(TRANSCRIPTS))
    if not transcripts:
        raise UserError(
            f"{root} holds no LibriSpeech part such as train-clean-5. Name the folder above them."
        )
    # Mini LibriSpeech repeats recordings of the full parts, which may stand beside it.
    found = {key: (path, text) for path in transcripts for key, text in read_mapping(path).items()}
    utterances = []
    for key, (path, text) in found.items():
        audio, speaker = str(path.with_name(f"{key}.flac")), key.partition("-")[0]
        utterances.append(Utterance(key, audio, text, speaker, "train"))
    return Corpus(utterances)
