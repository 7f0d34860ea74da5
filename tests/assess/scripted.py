"""A scorer that hears exactly what a script says, so that its rules are tested with no model.

Each phone and each voice is a tone. The networks' stand-ins read these back, frame by frame, and
all the rest is the product's own.
"""

import re
from types import SimpleNamespace

import numpy as np

from sse_py.asr.rivals import NOTHING
from sse_py.asr.tdnn import Acoustics
from sse_py.audio.silero import CHUNK
from sse_py.core.config import AlignConfig, EncoderConfig, SegmentConfig
from sse_py.core.frames import FRAME_RATE, FRAME_SAMPLES
from sse_py.core.layers import log_softmax
from sse_py.core.rubric import Rubric, Scale, Score
from sse_py.encoders.base import Encoder
from sse_py.encoders.transcriber import Transcript
from sse_py.features.heard import HEADS
from sse_py.model.ensemble import Prediction
from sse_py.model.folder import Model, ModelInfo
from sse_py.model.listener import UNCHANGED, Listener, ListenerInfo
from sse_py.model.policy import Policy
from sse_py.model.prompt_match import PromptMatch
from sse_py.model.voices import Voices
from sse_py.text.lexicon import Lexicon
from sse_py.text.phones import PHONE_ID, PHONES, SILENCE
from sse_py.text.prompt import parse_prompt

LEXICON = Lexicon()
PHONE_FRAMES, EDGE_SECONDS = 5, 0.4
PAUSES = {",": 0.2, ".": 0.6}
DROPPED_LEAD, WHOLE_PHONE_LEAD = 1.4, 2.3
FIRST_BIN = 10
MARKS = 4
READER, TEACHER, FILLER, WORD_END = range(MARKS)
"""The tones before the phones'."""


def perform(script):
    """Words, `/F OW N/` for bare sounds, `<2>` for a pause, `um`, and `{another voice}`."""
    frames, voice = [], READER
    for part in re.findall(r"/[A-Z ]+/|<[\d.]+>|[\w']+|[{},.]", script):
        if part in "{}":
            voice = TEACHER if part == "{" else READER
        elif part in PAUSES or part[0] == "<":
            frames += [[]] * round((PAUSES.get(part) or float(part[1:-1])) * FRAME_RATE)
        elif part == "um":
            frames += [[voice, FILLER, MARKS + PHONE_ID["AH"]]] * 4 * PHONE_FRAMES
        else:
            frames += [
                [voice, MARKS + PHONE_ID[p]] for p in _phones(part) for _ in range(PHONE_FRAMES)
            ]
            frames[-1].append(WORD_END)
    edge = [[]] * round(EDGE_SECONDS * FRAME_RATE)
    frames, rng = edge + frames + edge, np.random.default_rng(0)
    spectra = np.zeros((len(frames), FRAME_SAMPLES // 2 + 1))
    for spectrum, tones in zip(spectra, frames, strict=True):
        spectrum[FIRST_BIN:][tones] = rng.uniform(20, 40)
    samples = np.fft.irfft(spectra).ravel()
    return (samples + rng.normal(0, 1e-3, len(samples))).astype(np.float32)


def _phones(part):
    if part[0] == "/":
        return part.strip("/").split()
    return parse_prompt(part, LEXICON).words[0].pronunciations[0]


class ToneEncoder(Encoder):
    def encode_batch(self, waves):
        return [self._tones(wave)[None] for wave in waves]

    def _tones(self, wave):
        power = np.abs(np.fft.rfft(wave.reshape(-1, FRAME_SAMPLES))) ** 2
        return (power > power.sum(1, keepdims=True) / 5)[:, FIRST_BIN:][:, : MARKS + len(PHONES)]


def _posteriors(frames, labels):
    logits = np.zeros((len(frames), labels), np.float32)
    logits[:, : len(PHONES)] = 12 * frames[:, MARKS:]
    logits[~logits.any(1), SILENCE] = 12
    return log_softmax(logits)


def _tdnn(frames):
    return Acoustics(*[_posteriors(frames, len(PHONES))] * 2)


def _ear(frames):
    posteriors = _posteriors(frames, len(PHONES) + 1)
    boundary = log_softmax(12 * np.eye(len(PHONES) + 1)[-1])
    return Acoustics(np.where(frames[:, [WORD_END]] > 0, boundary, posteriors), posteriors)


def _judge(numbers, categories):
    """Sure of a dropped phone or a whole other one, unless a rival nearby is better."""
    least = np.where(categories[..., 1] == len(PHONES) + NOTHING, DROPPED_LEAD, WHOLE_PHONE_LEAD)
    is_best = numbers[..., [len(HEADS), 2 * len(HEADS)]].min(-1) > -0.01
    return np.where((numbers[..., HEADS.index("ear")] > least) & is_best, 8.0, -8.0)


def _fillers(hearing, _least_odds):
    is_on = hearing.frames.tdnn_input[:, FILLER] > 0
    return np.flatnonzero(np.diff(np.r_[False, is_on, False])).reshape(-1, 2)


def _predict(features):
    """Full marks for each word and phone. The sentence's falls with each sound that is wrong."""
    words, phones = np.ones((1, len(set(features.words)))), np.ones((1, len(features.phones)))
    right = features.column("posterior") > 0.5
    return Prediction(np.full((1, 2), 2 * right.mean() - 1), words, phones, np.zeros((1, 1)))


def _estimates(_response, values, *_):
    return {name: Score(value=own, std=0, low=own, high=own) for name, own in values.items()}


def scripted_model():
    encoder = EncoderConfig(tdnn_layers=[1], pooled_layers=[1])
    info = ModelInfo(
        rubric=Rubric(aspects=["fluency", "total"], scale=Scale(low=0, high=10)),
        finer_scores_from="ratings",
        encoders=[encoder],
        transcriber=encoder,
        segments=SegmentConfig(),
        align=AlignConfig(),
    )
    listener = Listener(
        ListenerInfo(heads=HEADS, choice_weights=[0, 0, 0.15, 0.15]),
        guide=SimpleNamespace(listen=_ear),
        ear=SimpleNamespace(listen=_ear),
        judge=_judge,
        phone_marker=UNCHANGED,
        word_marker=UNCHANGED,
        stress=None,
        voices=Voices(np.zeros(2), np.eye(2), np.array([0, 2.5, 0, 0, 12])),
        fillers=SimpleNamespace(find=_fillers),
    )
    trust = SimpleNamespace(
        info=SimpleNamespace(
            prompt_match=PromptMatch(weights=[4] + [0] * 13, bias=20), unscripted_widening=1.0
        ),
        novelty=lambda _frames: 0.0,
        estimates=_estimates,
        unscripted=SimpleNamespace(revise=lambda prediction, *_: prediction),
    )
    networks = SimpleNamespace(listen=_tdnn), SimpleNamespace(predict=_predict)
    return Model(info, *networks, listener, trust, Policy(doubt_percentiles=[1.0] * 101))


def tonal_chunks(wave):
    power = np.abs(np.fft.rfft(wave[: len(wave) // CHUNK * CHUNK].reshape(-1, CHUNK))) ** 2
    return (power.max(1) > power.sum(1) / 12).astype(float).tolist()


def transcriber_of(text):
    return SimpleNamespace(
        transcribe=lambda _speech: Transcript(text, english=1.0, confidence=0.0),
        english_in=lambda _samples: 1.0,
    )
