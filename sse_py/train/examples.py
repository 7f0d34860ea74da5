"""Recordings as training examples, with every rating on the range of -1 to 1."""

from dataclasses import dataclass, replace

import numpy as np

from sse_py.core.rubric import PHONE_SCALE, WORD_SCALE, Rubric
from sse_py.features.analysis import credit_for
from sse_py.features.phone_features import PhoneFeatures
from sse_py.tables.utterance import Utterance

FINER_LEVELS = ("words", "phones")


@dataclass(frozen=True)
class Example:
    """A missing rating is NaN. The finer ratings are of the words that the features have."""

    utterance: Utterance
    features: PhoneFeatures
    sentence: np.ndarray
    panel_means: np.ndarray
    """The raters' means, which are less noisy than the ratings, their medians."""
    words: np.ndarray
    phones: np.ndarray

    @classmethod
    def of(cls, utterance: Utterance, features: PhoneFeatures, rubric: Rubric) -> "Example":
        indices, sizes = np.unique(features.words, return_counts=True)
        seen = [utterance.words[index] for index in indices]
        phones = [w.phone_accuracy or [np.nan] * n for w, n in zip(seen, sizes, strict=True)]
        sentence = [utterance.ratings.get(aspect) for aspect in rubric.aspects]
        means = [
            np.mean(utterance.rater_scores.get(a, [r])) if r is not None else None
            for a, r in zip(rubric.aspects, sentence, strict=True)
        ]
        return cls(
            utterance,
            features,
            rubric.scale.to_unit(np.array(sentence, np.float32)),
            rubric.scale.to_unit(np.array(means, np.float32)),
            WORD_SCALE.to_unit(np.array([word.accuracy for word in seen], np.float32)),
            PHONE_SCALE.to_unit(np.array([r for word in phones for r in word], np.float32)),
        )

    @property
    def credit(self) -> float:
        """A transcript's word that is not in the audio is no fault of the speaker's."""
        if self.utterance.is_transcript:
            return 1.0
        return credit_for(self.features, self.utterance.pronunciations)

    def with_sentence(self, label: np.ndarray | float) -> "Example":
        """With a stand-in for its ratings: one for each aspect, or one for all."""
        labels = np.full(self.sentence.shape, np.clip(label, -1, 1), np.float32)
        return replace(self, sentence=labels, panel_means=labels)

    def with_top_marks(self) -> "Example":
        """A word or a phone that has a mark keeps it."""
        words, phones = (np.nan_to_num(marks, nan=1) for marks in (self.words, self.phones))
        return replace(self.with_sentence(1), words=words, phones=phones)

    def with_gop_labels(self) -> "Example":
        """Stand-ins for word and phone ratings, from how clearly the TDNN hears each phone."""
        phones = 2 * np.sqrt(self.features.column("peak_posterior")) - 1
        _, firsts, sizes = np.unique(self.features.words, return_index=True, return_counts=True)
        words = (np.add.reduceat(phones, firsts) / sizes).astype(np.float32)
        return replace(self, words=words, phones=phones)
