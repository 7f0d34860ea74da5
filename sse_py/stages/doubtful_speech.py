"""Responses that a grader should learn to doubt: pseudo references, noisy and unrated speech."""

from collections.abc import Iterator, Sequence

import numpy as np

from sse_py.asr.prompt_graph import Words
from sse_py.asr.search import align_reading
from sse_py.asr.tdnn import Tdnn
from sse_py.audio.decode import load_audio
from sse_py.audio.perturb import add_noise, coloured_noise
from sse_py.core.config import AlignConfig
from sse_py.core.frames import Frames
from sse_py.core.progress import track
from sse_py.core.training import spread
from sse_py.corpus.utterance import Utterance, read_utterances
from sse_py.encoders.front_end import compute_frames
from sse_py.encoders.registry import load_encoder
from sse_py.features.phone_features import FeatureMaker, PhoneFeatures
from sse_py.stages.step import Job
from sse_py.stages.stores import AlignmentStore, FrameStore, PseudoStore

RECORDINGS_A_SOURCE = 200
NOISY_SNRS = (-5, 10)


class DoubtfulSpeech:
    """Each method is a source that a multi-task grader may name."""

    def __init__(self, job: Job, training: Sequence[Utterance]) -> None:
        self._job, self._training = job, spread(training, RECORDINGS_A_SOURCE)
        self._frames, self._tdnn = FrameStore(job.inputs["frames"]), Tdnn.load(job.inputs["tdnn"])
        self._costs = AlignConfig(**job.upstream_options("ali")["align"])

    def pseudo(self) -> Iterator[PhoneFeatures]:
        pseudo, aligned = (
            PseudoStore(self._job.inputs["pseudo"]),
            AlignmentStore(self._job.inputs["ali"]),
        )
        for key in (u.id for u in self._training if u.id in pseudo.index):
            maker = FeatureMaker(self._frames.load(key), aligned.acoustics(key).posteriors)
            yield from map(maker, pseudo.alignments(key)[::-10])

    def noisy(self) -> Iterator[PhoneFeatures]:
        rng = np.random.default_rng(self._job.config.seed)
        encoders = [load_encoder(config) for config in self._frames.encoders]
        for utterance in track(self._training, "noisy copies"):
            samples = load_audio(utterance.audio)
            noisy = add_noise(samples, coloured_noise(len(samples), rng), rng.uniform(*NOISY_SNRS))
            yield from self._features(compute_frames(noisy, encoders), utterance.pronunciations)

    def unrated(self) -> Iterator[PhoneFeatures]:
        frames = FrameStore(self._job.inputs["unrated_frames"])
        utterances = read_utterances(self._job.inputs["unrated_data"], ["train"])
        for utterance in spread([u for u in utterances if not u.ratings], RECORDINGS_A_SOURCE):
            yield from self._features(frames.load(utterance.id), utterance.pronunciations)

    def _features(self, frames: Frames, words: Words) -> Iterator[PhoneFeatures]:
        acoustics = self._tdnn.listen(frames.tdnn_input)
        alignment = align_reading(words, acoustics.chain, self._costs)
        if len(alignment.spans):
            yield FeatureMaker(frames, acoustics.posteriors)(alignment)
