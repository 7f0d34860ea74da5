"""Splits by speaker, spread evenly from the weakest speakers to the strongest."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import accumulate
from statistics import fmean

from sse_py.core.errors import UserError
from sse_py.core.files import seed_of
from sse_py.core.rubric import Rubric
from sse_py.tables.utterance import Utterance

MIN_TRAINING, MIN_TEST = 20, 8


def speakers_by_rating(utterances: Iterable[Utterance]) -> list[str]:
    """The speakers who have ratings, weakest first."""
    ratings = defaultdict(list)
    for utterance in utterances:
        if utterance.ratings:
            ratings[utterance.speaker].append(fmean(utterance.ratings.values()))
    return sorted(ratings, key=lambda speaker: (fmean(ratings[speaker]), seed_of(speaker)))


def hold_out(
    utterances: list[Utterance], split: str, share: float, earlier: Mapping[str, str] | None = None
) -> list[Utterance]:
    """Move a share of the rated training speakers to `split`, unless it has speech already.

    Speakers go back to their `earlier` split, and only new ones make up the share.
    """
    if any(utterance.split == split and utterance.ratings for utterance in utterances):
        return utterances
    earlier, training = earlier or {}, [u for u in utterances if u.split == "train"]
    speakers = speakers_by_rating(training)
    chosen = {u.speaker for u in training if earlier.get(u.speaker) == split}
    new, held = [s for s in speakers if s not in earlier], len(chosen.intersection(speakers))
    count = min(max(max(round(share * len(speakers)), 1) - held, 0), len(new))
    if held and len(speakers) - held < 2:
        raise UserError(
            f"{held} of the {len(speakers)} rated speakers were in the {split} set of an earlier "
            "run or of the initial model, which leaves too few. Add speakers or a 'split' column."
        )
    if len(speakers) - held - count < 2:
        raise UserError(
            f"Only {len(speakers)} rated speakers are left for training, which is too few to hold "
            f"out a {split} set. Add speakers."
        )
    if not held + count:
        raise UserError(
            f"Every rated speaker was in another split in an earlier run, so none is left for a "
            f"{split} set. Add speakers or a 'split' column, or start afresh in a new work folder."
        )
    chosen |= {new[int((index + 0.5) * len(new) / count)] for index in range(count)}
    return [replace(u, split=split) if u.speaker in chosen else u for u in utterances]


def shortfalls(utterances: list[Utterance], rubric: Rubric) -> Iterator[str]:
    """What is too little to train on, or to measure with."""
    for aspect in rubric.aspects:
        needs = {
            "train": MIN_TRAINING,
            **({"test": MIN_TEST} if aspect == rubric.main_aspect else {}),
        }
        for split, least in needs.items():
            rated = [u for u in utterances if u.split == split and aspect in u.ratings]
            if len(rated) < least:
                yield f"the {split} set has {len(rated)} ratings of {aspect}, and needs {least}"
            elif len({u.ratings[aspect] for u in rated}) < 2:
                yield f"the {split} set's ratings of {aspect} are all {rated[0].ratings[aspect]:g}"
            elif split == "train" and len({u.speaker for u in rated}) < 2:
                yield f"only one training speaker is rated for {aspect}"


def limit_unrated(utterances: list[Utterance], max_hours: float | None) -> list[Utterance]:
    """Of unrated speech keep only the training speakers', in a fixed random order up to the cap."""
    unrated = [u for u in utterances if not u.ratings and u.split == "train"]
    unrated.sort(key=lambda utterance: seed_of(utterance.id))
    totals = zip(unrated, accumulate(u.duration / 3600 for u in unrated), strict=True)
    kept = {u.id for u, hours in totals if max_hours is None or hours <= max_hours}
    return [utterance for utterance in utterances if utterance.ratings or utterance.id in kept]


def speaker_folds(utterances: Iterable[Utterance], count: int) -> dict[str, int]:
    """A fold for each rated speaker. There are fewer folds where there are fewer speakers."""
    return {speaker: rank % count for rank, speaker in enumerate(speakers_by_rating(utterances))}
