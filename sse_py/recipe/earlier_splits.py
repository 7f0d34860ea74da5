"""The split that each speaker had in earlier runs, so that no test speaker was ever trained on."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from sse_py.core.files import read_json, write_json
from sse_py.model.location import initial_model
from sse_py.recipe.engine.artifacts import Artifact, UnusableArtifactError
from sse_py.recipe.engine.step import Job
from sse_py.tables.utterance import SPLITS, Utterance, read_utterances

SPLITS_FILE = "splits.json"
DIGITS = 12


def initial_splits(job: Job) -> dict[str, str]:
    """The split of each recording that the initial model met, by the start of its digest."""
    folder = initial_model(job.config.init_model)
    if folder is None or not (folder / SPLITS_FILE).exists():
        return {}
    listed = read_json(folder / SPLITS_FILE)
    return {digest: split for split, digests in listed.items() for digest in digests.split()}


def earlier_splits(job: Job, utterances: Sequence[Utterance]) -> dict[str, str]:
    """By speaker: from this step's last output unless the shares have changed, and the model."""
    found = {}
    # There may be no last output, or only a part of one.
    with suppress(UnusableArtifactError, OSError, ValueError):
        last, config = Artifact.read(job.output).options, job.config.corpus
        if (last["test_share"], last["dev_share"]) == (config.test_share, config.dev_share):
            present = {utterance.digest for utterance in utterances}
            before = list(read_utterances(job.output))
            # Another corpus may have the same names.
            if any(utterance.digest in present for utterance in before):
                found = {utterance.speaker: utterance.split for utterance in before}
    met = initial_splits(job)
    return found | {u.speaker: met[key] for u in utterances if (key := u.digest[:DIGITS]) in met}


def write_splits_file(job: Job, utterances: Sequence[Utterance], folder: Path) -> None:
    """It goes into the model folder, which may be shared. So it names no speaker."""
    met = initial_splits(job)
    # What a model has once learnt from stays in its training split.
    met |= {key: u.split for u in utterances if met.get(key := u.digest[:DIGITS]) != "train"}
    listed = {split: " ".join(sorted(d for d in met if met[d] == split)) for split in SPLITS}
    write_json(folder / SPLITS_FILE, listed)
