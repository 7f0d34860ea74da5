"""Splits by speaker, spread evenly from the weakest speakers to the strongest."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate
from statistics import fmean

from sse_py.core.errors import UserError
from sse_py.core.files import seed_of
from sse_py.corpus.utterance import Utterance


def speakers_by_rating(utterances: Iterable[Utterance]) -> list[str]:
    """The speakers who have ratings, weakest first."""
    ratings = defaultdict(list)
    for utterance in utterances:
        if utterance.ratings:
            ratings[utterance.speaker].append(fmean(utterance.ratings.values()))
    return sorted(ratings, key=lambda speaker: (fmean(ratings[speaker]), seed_of(speaker)))


def hold_out(utterances: list[Utterance], split: str, share: float) -> list[Utterance]:
    """Move a share of the rated training speakers to `split`, unless it has speech already."""
    if any(utterance.split == split and utterance.ratings for utterance in utterances):
        return utterances
    speakers = speakers_by_rating(u for u in utterances if u.split == "train")
    count = max(round(share * len(speakers)), 1)
    if len(speakers) - count < 2:
        raise UserError(
            f"Only {len(speakers)} rated speakers are left for training, which is too few to hold "
            f"out a {split} set. Add speakers."
        )
    chosen = {speakers[int((index + 0.5) * len(speakers) / count)] for index in range(count)}
    return [replace(u, split=split) if u.speaker in chosen else u for u in utterances]


def limit_unrated(utterances: list[Utterance], max_hours: float | None) -> list[Utterance]:
    """Of unrated speech keep only the training speakers', in a fixed random order up to the cap."""
    unrated = [u for u in utterances if not u.ratings and u.split == "train"]
    unrated.sort(key=lambda utterance: seed_of(utterance.id))
    totals = zip(unrated, accumulate(u.duration / 3600 for u in unrated), strict=True)
    kept = {u.id for u, hours in totals if max_hours is None or hours <= max_hours}
    return [utterance for utterance in utterances if utterance.ratings or utterance.id in kept]


def assign_folds(utterances: list[Utterance], count: int) -> list[int]:
    """A fold for each rated utterance. There are fewer folds where there are fewer speakers."""
    rank = {speaker: index for index, speaker in enumerate(speakers_by_rating(utterances))}
    return [rank[utterance.speaker] % count for utterance in utterances]
