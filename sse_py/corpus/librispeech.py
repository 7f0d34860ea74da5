"""LibriSpeech (Panayotov et al., 2015): the native speech that trains the TDNN.

lhotse's own recipe drops a recording whose file is missing and stops at one that is damaged, and
validation must list both.
"""

from pathlib import Path

from sse_py.core.config import CorpusConfig
from sse_py.core.errors import UserError
from sse_py.core.files import seed_of
from sse_py.corpus.kaldi_files import read_mapping
from sse_py.tables.corpus import Corpus
from sse_py.tables.utterance import Utterance


def import_librispeech(root: Path, config: CorpusConfig) -> Corpus:
    """Every part under `root`, such as train-clean-5, is training speech."""
    transcripts = sorted(root.glob("*/*/*/*.trans.txt"))
    if not transcripts:
        raise UserError(
            f"{root} holds no LibriSpeech part such as train-clean-5. Give --native-corpus the "
            "folder above the parts, or leave it out and run stage 0 to download one."
        )
    # Mini LibriSpeech repeats recordings of the full parts, which may stand beside it.
    found = {key: (path, text) for path in transcripts for key, text in read_mapping(path).items()}
    utterances = []
    for key, (path, text) in found.items():
        audio, speaker = str(path.with_name(f"{key}.flac")), key.partition("-")[0]
        for copy in range(config.native_copies):
            name = f"{key}-copy{copy}" if copy else key
            # A second clean copy would add nothing.
            is_perturbed = copy or seed_of(key) % 100 < 100 * config.perturbed_native
            perturbation = f"learner {copy}" if is_perturbed else None
            utterances.append(
                Utterance(
                    name, audio, text, speaker, "train", perturbation=perturbation, is_copy=copy > 0
                )
            )
    return Corpus(utterances)
