"""The split that each speaker had in earlier runs, so that no test speaker was ever trained on."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from sse_py.core.files import read_json, write_json
from sse_py.tables.utterance import SPLITS, Utterance

SPLITS_FILE = "splits.json"
DIGITS = 12


def initial_splits(folder: Path | None) -> dict[str, str]:
    """The split of each recording that the initial model met, by the start of its digest."""
    if folder is None or not (folder / SPLITS_FILE).exists():
        return {}
    listed = read_json(folder / SPLITS_FILE)
    return {digest: split for split, digests in listed.items() for digest in digests.split()}


def earlier_splits(
    utterances: Sequence[Utterance], before: Sequence[Utterance], met: Mapping[str, str]
) -> dict[str, str]:
    """By speaker: from the last run's recordings, and from those that the initial model met."""
    split_of = {utterance.digest: utterance.split for utterance in before}
    known = {u.speaker: split_of[u.digest] for u in utterances if u.digest in split_of}
    # Another corpus may have the same names, and a corpus's place in the list may change its own.
    found = known | {utterance.speaker: utterance.split for utterance in before if known}
    return found | {u.speaker: met[key] for u in utterances if (key := u.digest[:DIGITS]) in met}


def write_splits_file(
    utterances: Sequence[Utterance], initial: Mapping[str, str], folder: Path
) -> None:
    """It goes into the model folder, which may be shared. So it names no speaker."""
    met = dict(initial)
    # What a model has once learnt from stays in its training split.
    met |= {key: u.split for u in utterances if met.get(key := u.digest[:DIGITS]) != "train"}
    listed = {split: " ".join(sorted(d for d in met if met[d] == split)) for split in SPLITS}
    write_json(folder / SPLITS_FILE, listed)
