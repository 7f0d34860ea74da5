"""Speech Commands (Warden, 2018): words alone, as WORD/SPEAKER_nohash_TAKE.wav."""

from pathlib import Path

from sse_py.core.config import CorpusConfig
from sse_py.core.errors import UserError
from sse_py.tables.corpus import Corpus
from sse_py.tables.utterance import Utterance

RECORDINGS = "[!._]*/[!.]*_nohash_*.wav"


def import_speech_commands(root: Path, _config: CorpusConfig, _clips: Path) -> Corpus:
    utterances = []
    for path in sorted(root.glob(RECORDINGS)):
        word, speaker = path.parent.name, path.name.partition("_")[0]
        utterances.append(Utterance(f"{word}/{path.stem}", str(path), word, speaker, "train"))
    if not utterances:
        raise UserError(f"{root} holds no recordings such as yes/004ae714_nohash_0.wav.")
    return Corpus(utterances)
