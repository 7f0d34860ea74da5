"""SpeechOcean762 (Zhang et al., 2021), in the layout of OpenSLR 101."""

from pathlib import Path
from typing import Any

from sse_py.core.config import CorpusConfig
from sse_py.core.errors import RecordingError, UserError
from sse_py.core.files import read_json
from sse_py.core.rubric import Rubric, Scale
from sse_py.corpus.kaldi_files import read_mapping, read_speaker_groups
from sse_py.tables.corpus import Corpus
from sse_py.tables.utterance import Utterance, Word
from sse_py.text.phones import parse_phones, without_stress

ASPECTS = {"accuracy": "accuracy", "fluency": "fluency", "prosody": "prosodic", "total": "total"}
"""Our name for each aspect, and the corpus's."""


def import_speechocean762(root: Path, _config: CorpusConfig, _clips: Path) -> Corpus:
    if not (root / "train" / "wav.scp").is_file():
        raise UserError(
            f"{root} has no train/wav.scp. Give --corpus the folder of SpeechOcean762 that holds "
            "train, test and WAVE, or leave it out and run stage 0 to download the corpus."
        )
    scores = read_json(_resource(root, "scores.json"))
    detail_path = _resource(root, "scores-detail.json")
    details = read_json(detail_path) if detail_path.exists() else {}
    corpus = Corpus([], Rubric(aspects=list(ASPECTS), scale=Scale(low=0, high=10)))
    for split in ("train", "test"):
        waves = read_mapping(root / split / "wav.scp")
        speakers = read_mapping(root / split / "utt2spk")
        groups = read_speaker_groups(root / split)
        for key in {**waves, **speakers}:
            files = {f"{split}/wav.scp": waves, f"{split}/utt2spk": speakers, "scores.json": scores}
            if absent := [name for name, keys in files.items() if key not in keys]:
                corpus.faults.append(f"{key}: is missing from {' and '.join(absent)}")
                continue
            try:
                score, detail = scores[key], details.get(key, {})
                utterance = Utterance(
                    id=key,
                    audio=str(root / waves[key]),
                    text=score["text"],
                    speaker=speakers[key],
                    split=split,
                    words=[_word(word) for word in score["words"]],
                    ratings={ours: float(score[theirs]) for ours, theirs in ASPECTS.items()},
                    rater_scores={o: detail[t] for o, t in ASPECTS.items() if t in detail},
                    groups=groups.get(speakers[key], {}),
                )
                corpus.utterances.append(utterance)
            except (KeyError, TypeError, ValueError, RecordingError) as error:
                corpus.faults.append(f"{key}: its entry in scores.json is damaged ({error!r})")
    return corpus


def _resource(root: Path, name: str) -> Path:
    """Editions differ in whether the scores are in `resource` or at the top."""
    return root / name if (root / name).exists() else root / "resource" / name


def _word(entry: dict[str, Any]) -> Word:
    written = entry["phones"]
    phones = without_stress(
        parse_phones(written if isinstance(written, str) else " ".join(written))
    )
    accuracies = [float(value) for value in entry["phones-accuracy"]]
    if len(accuracies) != len(phones):
        raise ValueError(f"{entry['text']} has {len(phones)} phones but {len(accuracies)} ratings")
    stress = float(entry["stress"]) if "stress" in entry else None
    return Word(entry["text"], [phones], float(entry["accuracy"]), accuracies, stress)
