"""Responses that a grader should learn to doubt: pseudo references and unrated speech."""

from collections.abc import Iterator, Sequence

from sse_py.asr.tdnn import Tdnn
from sse_py.audio.decode import load_audio
from sse_py.core.progress import track
from sse_py.encoders.registry import load_encoder
from sse_py.features.analysis import Reading, analyse, hear
from sse_py.features.phone_features import PhoneFeatures
from sse_py.recipe.engine.step import Job
from sse_py.recipe.stores import HearingStore, PseudoStore, natives_or_learners
from sse_py.tables.utterance import Utterance
from sse_py.train.loop import spread

RECORDINGS_A_SOURCE = 100


class DoubtfulSpeech:
    """Each method is a source that a multi-task grader may name."""

    def __init__(self, job: Job, training: Sequence[Utterance]) -> None:
        self._job, self._training = job, spread(training, RECORDINGS_A_SOURCE)
        self._heard = HearingStore(job.inputs["frames"], job.inputs["ali"])

    def pseudo(self) -> Iterator[PhoneFeatures]:
        pseudo = PseudoStore(self._job.inputs["pseudo"])
        for key in (u.id for u in self._training if u.id in pseudo.index):
            hearing = self._heard.hearing(key)
            readings = (Reading(hearing, own) for own in pseudo.alignments(key)[::-10])
            yield from filter(None, (reading.features for reading in readings))

    def unrated(self) -> Iterator[PhoneFeatures]:
        utterances = natives_or_learners(self._job.inputs)
        unrated = spread([u for u in utterances if not u.ratings], RECORDINGS_A_SOURCE)
        encoders = [load_encoder(config) for config in self._heard.frames.encoders]
        tdnn = Tdnn.load(self._job.inputs["tdnn"])
        for utterance in track(unrated, "unrated speech"):
            hearing = hear(load_audio(utterance.audio), encoders, tdnn)
            if features := analyse(hearing, utterance.pronunciations, self._heard.costs).features:
                yield features
