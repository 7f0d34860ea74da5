"""Score test recordings under noise, telephone band and reverberation, and with wrong prompts.

They go the whole way from audio and text, as in `sse score`, so a refusal counts.
"""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from sse_py.assess import reasons
from sse_py.assess.scorer import Scorer
from sse_py.audio import conditions
from sse_py.audio.decode import load_audio
from sse_py.core.files import digest_of, file_digest, seed_of, write_json
from sse_py.core.frames import SAMPLE_RATE
from sse_py.core.training import choose_device, spread
from sse_py.corpus.other_prompts import OtherPrompts
from sse_py.corpus.utterance import Utterance, read_rubric, read_utterances
from sse_py.evaluation.agreement import summary
from sse_py.evaluation.shifts import FIVE_POINTS, channel_figures, five_point_ratings, mismatched
from sse_py.stages.preparation import user_lexicon
from sse_py.stages.shards import run_encoder_shards
from sse_py.stages.step import Job, Row, Step

log = logging.getLogger(__name__)


def _noise_files(job: Job) -> list[Path]:
    folder = job.config.evaluation.noise
    return conditions.noise_files(Path(folder)) if folder else []


def _channels(job: Job) -> dict[str, conditions.Channel]:
    files = _noise_files(job)
    return {
        "clean": lambda samples, _rng: samples,
        **({"noise": conditions.real_noise(files)} if files else {}),
        "telephone": conditions.telephone,
        "reverberation": conditions.reverberation,
    }


def _run(job: Job) -> None:
    rubric, channels = read_rubric(job.inputs["data"]), _channels(job)
    if "noise" not in channels:
        log.info("there is no test in noise, since --noise names no recordings")
    main = rubric.main_aspect
    rated = [u for u in read_utterances(job.inputs["data"], ["test"]) if main in u.ratings]
    test = spread(rated, job.config.evaluation.shifted_sample)
    swapped = dict(_wrong_prompts(list(test)))
    work = [
        *(_row(u, channel, channel, u) for u in test for channel in channels),
        *(_row(test[row], "mismatched", "clean", other) for row, other in swapped.items()),
    ]
    found = defaultdict(list)
    for row in run_encoder_shards(job, work):
        found[row["set"]].append((row["score"], row["refused"]))
    scores = {
        name: np.array(found[name], float).reshape(-1, 2).T for name in [*channels, "mismatched"]
    }

    ratings, clean = np.array([u.ratings[main] for u in test]), scores["clean"][0]
    figures = {
        name: channel_figures(scores[name][0], scores[name][1] > 0, clean, ratings)
        for name in channels
    }
    rows, mixed = np.array(list(swapped), int), clean.copy()
    mixed[rows] = scores["mismatched"][0]
    points, scored = five_point_ratings(rubric.scale.to_unit(ratings), rows), ~np.isnan(mixed)
    five_points = summary(
        FIVE_POINTS.from_unit(rubric.scale.to_unit(mixed[scored])), points[scored]
    )
    write_json(job.folder / "shifts.json", {"channels": figures, "five_points": five_points})


def _wrong_prompts(test: list[Utterance]) -> Iterator[tuple[int, Utterance]]:
    """Rows of `test`, each with a recording of another text. There are none if all read one."""
    chosen, others = mismatched(test), OtherPrompts(test)
    for row, utterance in enumerate(test):
        if utterance.id in chosen and (other := others.reading(utterance, seed_of(utterance.id))):
            yield row, other


def _row(speech: Utterance, name: str, channel: str, prompt: Utterance) -> Row:
    recording = {"id": speech.id, "audio": speech.audio, "channel": channel}
    return {**recording, "set": name, "text": prompt.text or None, "phones": prompt.phones}


def _shard_worker(job: Job) -> Callable[[int, list[Row]], list[Row]]:
    scorer = Scorer.load(job.inputs["model"], device=choose_device(job.config.run.device).type)
    scorer.lexicon, channels = user_lexicon(job), _channels(job)

    def score(row: Row) -> Row:
        rng = np.random.default_rng(seed_of(row["id"], row["channel"]))
        samples = channels[row["channel"]](load_audio(row["audio"]), rng)
        result = scorer.score(samples, row["text"], phones=row["phones"], sample_rate=SAMPLE_RATE)
        is_refused = result.has_reason(reasons.OFF_PROMPT)
        # Also where it goes to a person unscored, or bad audio would flatter the figures.
        value = scorer.rubric.scale.low if is_refused else None
        value = result.scores[scorer.rubric.main_aspect].value if result.scores else value
        return {"set": row["set"], "score": value, "refused": is_refused}

    return lambda _shard, rows: [score(row) for row in rows]


STEP = Step(
    inputs={"data": "prepare_data", "model": "export_model"},
    options=lambda job: {
        "sample": job.config.evaluation.shifted_sample,
        "lexicon": digest_of(user_lexicon(job).own),
        "noise": [file_digest(path) for path in _noise_files(job)],
    },
    run=_run,
    shard_worker=_shard_worker,
)
