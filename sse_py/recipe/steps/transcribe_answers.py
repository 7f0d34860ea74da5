"""Hear rated speech as `Scorer` hears an answer without a prompt, for the head that scores those.

Some recordings are taken alone. Others are joined into long answers with planted hesitations, whose
label is synthetic: the mean of their ratings, less what the raters take off for such flaws.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from sse_py.asr.tdnn import Tdnn
from sse_py.assess.fillers import Fillers
from sse_py.audio.decode import load_audio
from sse_py.audio.voice_activity import find_speech
from sse_py.core.errors import RecordingError
from sse_py.core.files import digest_of, seed_of, write_jsonl
from sse_py.core.metrics import members_by
from sse_py.encoders.devices import choose_device
from sse_py.encoders.registry import load_encoder
from sse_py.encoders.transcriber import Transcriber, transcriber_among
from sse_py.features.analysis import analyse, hear
from sse_py.features.phone_features import PhoneFeatures
from sse_py.model.listener import Listener
from sse_py.recipe.engine.shards import run_encoder_shards
from sse_py.recipe.engine.step import Job, Row, Step, Worker
from sse_py.recipe.preparation import user_lexicon
from sse_py.recipe.stores import REHEARING_INPUTS, HearingStore, read_examples, save_features
from sse_py.text.prompt import parse_prompt
from sse_py.train.examples import Example
from sse_py.train.flaws import FlawCosts
from sse_py.train.hesitations import AlignedSpeech
from sse_py.train.long_answers import SECONDS, Habits, long_answer
from sse_py.train.loop import spread

OPTIONS = {"unscripted_sample", "long_answers"}


def _examples(job: Job) -> list[Example]:
    return read_examples(job.inputs["data"], job.inputs["features"], ["train", "dev"])


def _run(job: Job) -> None:
    examples, config = _examples(job), job.config.uncertainty
    rows: list[Row] = [
        {"key": f"alone/{e.utterance.id}", "ids": [e.utterance.id], "is_joined": False}
        for e in spread(examples, config.unscripted_sample)
    ]
    rows += _joined(examples, config.long_answers, np.random.default_rng(job.config.seed))
    rows.sort(key=lambda row: seed_of(row["key"]))
    write_jsonl(job.folder / "index.jsonl", run_encoder_shards(job, rows))


def _joined(examples: Sequence[Example], count: int, rng: np.random.Generator) -> Iterator[Row]:
    speakers = list(members_by(example.utterance.speaker for example in examples).values())
    for number, speaker in enumerate(np.resize(rng.permutation(len(speakers)), count)):
        own = [examples[row].utterance for row in rng.permutation(speakers[speaker])]
        enough = np.searchsorted(np.cumsum([u.duration for u in own]), rng.uniform(*SECONDS))
        ids = [utterance.id for utterance in own[: enough + 1]]
        yield {"key": f"joined/{number}", "ids": ids, "is_joined": True}


def _shard_worker(job: Job) -> Worker:
    heard = HearingStore(job.inputs["frames"], job.inputs["ali"])
    examples = {example.utterance.id: example for example in _examples(job)}
    costs, alignments = FlawCosts.fit(list(examples.values())), dict(heard.alignments())
    device, tdnn = choose_device(job.config.run.device), Tdnn.load(job.inputs["tdnn"])
    encoders = [load_encoder(encoder, device) for encoder in heard.frames.encoders]
    transcriber = Transcriber(transcriber_among(heard.frames.encoders), device)
    detector, lexicon = Listener.load(job.inputs["listener"]).fillers, user_lexicon(job)

    def joined(row: Row) -> tuple[np.ndarray, np.ndarray]:
        rng = np.random.default_rng(seed_of(job.config.seed, row["key"]))
        habits, own = Habits.draw(rng), [examples[key] for key in row["ids"]]
        sentences = [
            AlignedSpeech.of(load_audio(u.audio), heard.frames.load(u.id), alignments[u.id])
            for u in (example.utterance for example in own)
        ]
        samples, seconds = long_answer(sentences, habits, rng)
        ratings = [
            costs.rating_after(example, planted, habits.tempo)
            for example, planted in zip(own, seconds, strict=True)
        ]
        return samples, np.ma.masked_invalid(ratings).mean(0).filled(np.nan)

    def answer(row: Row) -> tuple[Row, PhoneFeatures | None]:
        first = examples[row["ids"][0]]
        if row["is_joined"]:
            samples, ratings = joined(row)
            hearing = hear(samples, encoders, tdnn)
        else:
            samples, ratings = load_audio(first.utterance.audio), first.sentence
            hearing = heard.hearing(first.utterance.id)
        if fillers := Fillers.find(detector, hearing, [], heard.costs):
            samples = fillers.silenced(samples)
            hearing = hear(samples, encoders, tdnn)
        if not (transcript := transcriber.transcribe(find_speech(samples))):
            return row, None
        try:
            prompt = parse_prompt(transcript.text, lexicon)
        except RecordingError:
            return row, None
        found = {
            "speaker": first.utterance.speaker,
            "ratings": [None if np.isnan(rating) else rating for rating in ratings.tolist()],
            "text": prompt.text,
            "confidence": transcript.confidence,
            "fillers": fillers.count_with(prompt),
        }
        return row | found, analyse(hearing, prompt.pronunciations, heard.costs).features

    return lambda shard, rows: save_features(job.folder, shard, map(answer, rows))


STEP = Step(
    stage=11,
    inputs=("features", "listener"),
    found=REHEARING_INPUTS,
    options=lambda job: {
        **job.config.uncertainty.model_dump(include=OPTIONS),
        **job.sections("seed"),
        "lexicon": digest_of(user_lexicon(job).own),
    },
    run=_run,
    shard_worker=_shard_worker,
)
