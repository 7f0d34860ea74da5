from functools import cache

import pytest

from sse_py import Scorer
from sse_py.report.alignments import write_textgrid
from tests.assess import scripted as stand_ins
from tests.speech import RATE, real_reading, say


@pytest.fixture
def scripted(monkeypatch, tmp_path):
    """Scores a script, or its samples, with no model. `transcript` is what Whisper writes."""

    def scripted(said, prompt=None, transcript=None, **options):
        with monkeypatch.context() as patch:
            for name, stand_in in {
                "assess.scorer.load_encoder": lambda config, _device: stand_ins.ToneEncoder(config),
                "audio.voice_activity.speech_probabilities": stand_ins.tonal_chunks,
                "audio.knocks.speech_probabilities": stand_ins.tonal_chunks,
                "assess.scorer.Transcriber": lambda *_: stand_ins.transcriber_of(transcript),
            }.items():
                patch.setattr(f"sse_py.{name}", stand_in)
            samples = stand_ins.perform(said) if isinstance(said, str) else said
            scorer = Scorer(stand_ins.scripted_model(), stand_ins.LEXICON)
            result = scorer.score(samples, prompt, sample_rate=RATE, **options)
        if result.words:
            write_textgrid(result, tmp_path / "times that overlap would be refused.TextGrid")
        return result

    return scripted


@pytest.fixture(scope="session")
def assess(scorer):
    """Scores samples, or a text in a synthetic voice. Tests share the results of a text."""

    @cache
    def of_text(said, prompt, **options):
        return scorer.score(say(said), prompt, sample_rate=RATE, **options)

    def assess(said, prompt=None, **options):
        if isinstance(said, str):
            return of_text(said, prompt, **options)
        return scorer.score(said, prompt, sample_rate=RATE, **options)

    return assess


@pytest.fixture(scope="session")
def assess_real(scorer):
    """Scores a corpus's recording against its own text. Tests share the results."""
    return cache(lambda key: scorer.score(*real_reading(key)))
