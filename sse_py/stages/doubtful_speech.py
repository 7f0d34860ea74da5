"""Responses that a grader should learn to doubt: pseudo references, noisy and unrated speech."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from sse_py.asr.tdnn import Tdnn
from sse_py.audio.decode import load_audio
from sse_py.audio.perturb import add_noise, coloured_noise
from sse_py.core.progress import track
from sse_py.core.training import spread
from sse_py.corpus.utterance import Utterance, read_utterances
from sse_py.encoders.front_end import compute_frames
from sse_py.encoders.registry import load_encoder
from sse_py.features.phone_features import FeatureMaker, PhoneFeatures
from sse_py.features.reading import features_against
from sse_py.stages.step import Job
from sse_py.stages.stores import AlignmentStore, FrameStore, PseudoStore

RECORDINGS_A_SOURCE = 100
NOISY_SNRS = (-5, 10)


class DoubtfulSpeech:
    """Each method is a source that a multi-task grader may name."""

    def __init__(self, job: Job, training: Sequence[Utterance]) -> None:
        self._job, self._training = job, spread(training, RECORDINGS_A_SOURCE)
        self._frames, self._tdnn = FrameStore(job.inputs["frames"]), Tdnn.load(job.inputs["tdnn"])
        self._aligned = AlignmentStore(job.inputs["ali"])

    def pseudo(self) -> Iterator[PhoneFeatures]:
        pseudo = PseudoStore(self._job.inputs["pseudo"])
        for key in (u.id for u in self._training if u.id in pseudo.index):
            maker = FeatureMaker(self._frames.load(key), self._aligned.acoustics(key).posteriors)
            yield from map(maker, pseudo.alignments(key)[::-10])

    def noisy(self) -> Iterator[PhoneFeatures]:
        rng = np.random.default_rng(self._job.config.seed)

        def drowned(samples: np.ndarray) -> np.ndarray:
            return add_noise(samples, coloured_noise(len(samples), rng), rng.uniform(*NOISY_SNRS))

        return self._features(self._training, drowned, "noisy copies")

    def unrated(self) -> Iterator[PhoneFeatures]:
        utterances = read_utterances(self._job.inputs["unrated_data"], ["train"])
        unrated = spread([u for u in utterances if not u.ratings], RECORDINGS_A_SOURCE)
        return self._features(unrated, lambda samples: samples, "unrated speech")

    def _features(
        self, utterances: Sequence[Utterance], change: Callable[[np.ndarray], np.ndarray], what: str
    ) -> Iterator[PhoneFeatures]:
        encoders = [load_encoder(config) for config in self._frames.encoders]
        for utterance in track(utterances, what):
            frames = compute_frames(change(load_audio(utterance.audio)), encoders)
            words, acoustics = utterance.pronunciations, self._tdnn.listen(frames.tdnn_input)
            if features := features_against(words, frames, acoustics, self._aligned.costs):
                yield features
