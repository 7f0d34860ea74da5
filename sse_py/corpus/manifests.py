"""Write lhotse manifests. Ratings and pronunciations ride in each supervision's `custom`."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from lhotse import AudioSource, Recording, RecordingSet, SupervisionSegment, SupervisionSet
from lhotse.qa import validate_recording, validate_supervision

from sse_py.audio.decode import probe
from sse_py.tables.utterance import STANDARD_FIELDS, Utterance


def write_manifests(utterances: Iterable[Utterance], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    recording_path, supervision_path = folder / "recordings.jsonl", folder / "supervisions.jsonl"
    with (
        RecordingSet.open_writer(recording_path) as recordings,
        SupervisionSet.open_writer(supervision_path) as supervisions,
    ):
        for utterance in utterances:
            recording, supervision = _recording(utterance), _supervision(utterance)
            validate_recording(recording)
            validate_supervision(supervision)
            recordings.write(recording)
            supervisions.write(supervision)
    # lhotse creates a file only at its first item, and a split may be empty.
    recording_path.touch()
    supervision_path.touch()


def _recording(utterance: Utterance) -> Recording:
    rate, channels = probe(Path(utterance.audio))
    source = AudioSource(type="file", channels=list(range(channels)), source=utterance.audio)
    samples = max(round(utterance.duration * rate), 1)
    return Recording(utterance.id, [source], rate, samples, samples / rate)


def _supervision(utterance: Utterance) -> SupervisionSegment:
    custom = asdict(utterance)
    standard = {name: custom.pop(name) for name in STANDARD_FIELDS}
    return SupervisionSegment(
        **standard, recording_id=utterance.id, start=0, language="English", custom=custom
    )
