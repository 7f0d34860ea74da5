"""Texts for the recordings of a corpus that have no prompt."""

import logging
from dataclasses import replace
from pathlib import Path

from sse_py.audio.decode import load_audio
from sse_py.audio.voice_activity import find_speech
from sse_py.core.config import EncoderConfig
from sse_py.core.errors import RecordingError
from sse_py.core.files import digest_of, read_json, write_json
from sse_py.core.progress import track
from sse_py.core.threads import side_by_side
from sse_py.corpus.validation import audio_digest
from sse_py.encoders.transcriber import Transcriber
from sse_py.tables.corpus import Corpus
from sse_py.tables.utterance import Utterance

log = logging.getLogger(__name__)


def lacks_prompt(utterance: Utterance) -> bool:
    return not (utterance.text or utterance.phones or utterance.words)


def with_transcripts(corpus: Corpus, whisper: EncoderConfig, device: str, kept: Path) -> Corpus:
    """They are `kept` by their audio's digest, so that an edited table is not heard again."""
    open_answers = list(filter(lacks_prompt, corpus.utterances))
    log.warning(
        "%d of %d recordings have no text, and are learnt as open answers, from transcripts",
        len(open_answers),
        len(corpus.utterances),
    )
    transcriber = Transcriber(whisper, device)

    def text_of(utterance: Utterance) -> str:
        path = kept / f"{digest_of([audio_digest(utterance), whisper.model_dump()])}.json"
        if not path.exists():
            try:
                found = transcriber.transcribe(find_speech(load_audio(utterance.audio)))
            except RecordingError:  # validation names it
                return ""
            write_json(path, {"text": found.text if found else ""})
        return str(read_json(path)["text"])

    texts = side_by_side(text_of, open_answers)
    heard = {u.id: text for u, text in zip(track(open_answers, "transcribing"), texts, strict=True)}
    utterances = [
        replace(u, text=heard[u.id], is_transcript=True) if lacks_prompt(u) else u
        for u in corpus.utterances
    ]
    return replace(corpus, utterances=utterances)
