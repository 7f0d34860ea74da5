"""Train the listener's judge on made errors, then its markers, its leaning and its stress.

Every take is heard by an ear and a guide, and scored by a scorer,
that did not learn from its speaker.
An initial model's listener is kept as it is.
"""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import TypeVar

import numpy as np
from safetensors.numpy import load_file

from sse_py.asr.tdnn import Tdnn
from sse_py.core.errors import UserError
from sse_py.core.files import read_json, seed_of, write_json
from sse_py.core.frames import Arrays, save_arrays
from sse_py.features.analysis import Hearing, Reading
from sse_py.features.heard import HEADS, Heard
from sse_py.features.rival_features import Slots, slots_of
from sse_py.model.ensemble import Ensemble
from sse_py.model.fillers import FillerDetector
from sse_py.model.folder import Model
from sse_py.model.listener import UNCHANGED, Listener, ListenerInfo
from sse_py.model.scores import Scores
from sse_py.model.voices import Voices
from sse_py.recipe.assembly import FILLERS_FILE, LIMITS_FILE, VOICES_FILE, trained_scorer
from sse_py.recipe.engine.shards import run_shards
from sse_py.recipe.engine.step import Job, Row, Step, Worker
from sse_py.recipe.stores import AlignmentStore
from sse_py.recipe.take_store import TAKE_INPUTS, TakeStore
from sse_py.tables.utterance import read_rubric
from sse_py.train.listener.judge import Cases, fit_choice_weights, fit_judge
from sse_py.train.listener.leaning import PairCases, fit_leaning
from sse_py.train.listener.markers import Marked, fit_limit, fit_markers
from sse_py.train.listener.stress import StressCases, fit_stress, stress_cases
from sse_py.train.listener.study import WEIGHTS, Study
from sse_py.train.loop import spread, use_one_thread

MAX_TAKES = {"learners": 5000, "native": 1000, "cut": 900, "misread": 1500, "syllables": 200}
WORDS_ALONE = ("cut", "syllables")
MARGINS = "margins"

Record = TypeVar("Record", Cases, PairCases, StressCases, Slots)

log = logging.getLogger(__name__)


def _run(job: Job) -> None:
    use_one_thread()
    store, seed = TakeStore(job), job.config.seed
    chosen = [row for kind, most in MAX_TAKES.items() for row in spread(store.unheard(kind), most)]
    rows = list(run_shards(job, sorted(chosen, key=lambda row: seed_of(row["key"]))))
    arrays: dict[str, list[np.ndarray]] = defaultdict(list)
    for shard in sorted({row["shard"] for row in rows}):
        for name, array in load_file(job.scratch / f"{shard}.safetensors").items():
            arrays[name].append(array)
    if MARGINS not in arrays:
        raise UserError("No word was said well enough for the listener to learn from it.")
    info = ListenerInfo(
        heads=HEADS, choice_weights=fit_choice_weights(np.concatenate(arrays[MARGINS]))
    )
    judge = fit_judge(_weighted_cases(arrays), seed)
    stress = (
        fit_stress(_joined(StressCases, "stress", arrays), seed)
        if "stress/places" in arrays
        else None
    )
    leaning = fit_leaning(_joined(PairCases, "pairs", arrays)) if "pairs/pairs" in arrays else None
    guide, ear = (Tdnn.load(job.inputs["ear"], name) for name in ("guide", "ear"))
    path = job.inputs["ear"] / VOICES_FILE
    voices = Voices(**load_file(path)) if path.exists() else None
    fillers = FillerDetector.of(load_file(job.inputs["ear"] / FILLERS_FILE))
    listener = Listener(
        info, guide, ear, judge, UNCHANGED, UNCHANGED, stress, voices, fillers, leaning
    )
    heard = [
        Marked(store.take(row), _joined(Slots, row["key"], arrays), _scores(row))
        for row in rows
        if "marks" in row
    ]
    phone_marker, word_marker = fit_markers(heard, listener, seed)
    listener = replace(listener, phone_marker=phone_marker, word_marker=word_marker)
    limit = fit_limit(heard, listener, job.config.listener.false_flags)
    log.info("a sound is flagged where it is wrong with a probability over %.2f", limit)
    listener.save(job.folder)
    write_json(job.folder / LIMITS_FILE, {"wrong_sound_above": limit})


def inherit(job: Job, initial: Path) -> None:
    model = Model.load(initial)
    model.listener.save(job.folder)
    write_json(job.folder / LIMITS_FILE, model.policy.model_dump(include={"wrong_sound_above"}))


def _scores(row: Row) -> Scores:
    return Scores({}, *map(dict, row["marks"]))


def _joined(kind: type[Record], name: str, arrays: dict[str, list[np.ndarray]]) -> Record:
    return kind(*(np.concatenate(arrays.pop(f"{name}/{field.name}")) for field in fields(kind)))


def _named(name: str, record: Record) -> Iterator[tuple[str, np.ndarray]]:
    return ((f"{name}/{field}", array) for field, array in vars(record).items())


def _judges_cases(row: Row, whole: Study, references: int) -> Iterator[tuple[str, np.ndarray]]:
    is_alone = row["kind"] in WORDS_ALONE or len(row["well_said"]) == 1
    if row["kind"] == "misread":
        for origin, cases in whole.as_misread(row["asked"]):
            yield from _named(f"{row['source']} {origin}", cases)
        return
    source = "alone" if is_alone else row["source"]
    for take, frames in whole.take.words_alone() if is_alone else [(whole.take, slice(None))]:
        heads = [own.at(frames) for own in whole.heads]
        study = replace(whole, take=take, heads=heads, chain=whole.chain[frames])
        yield from _named(f"{source} read", study.as_read())
        for cases, margins in study.with_other_prompts(references):
            yield from [*_named(f"{source} prompt", cases), (MARGINS, margins[None])]


def _weighted_cases(arrays: dict[str, list[np.ndarray]]) -> Cases:
    for source, weights in WEIGHTS.items():
        for origin, weight in weights.items():
            if f"{source} {origin}/labels" in arrays:
                cases = _joined(Cases, f"{source} {origin}", arrays)
                for name, array in _named("judge", replace(cases, weights=weight * cases.weights)):
                    arrays[name].append(array)
    return _joined(Cases, "judge", arrays)


def _shard_worker(job: Job) -> Worker:
    store, tdnn, scorer = TakeStore(job), Tdnn.load(job.inputs["tdnn"]), trained_scorer(job)
    costs, rubric = AlignmentStore(job.inputs["ali"]).costs, read_rubric(job.inputs["data"])
    guide_of = {s: f"guide{n}" for s, n in read_json(job.inputs["ear"] / "folds.json").items()}
    networks = {n: Tdnn.load(job.inputs["ear"], n) for n in {"ear", "guide", *guide_of.values()}}
    members = [Ensemble(scorer.config, [member]) for member in scorer.members]
    folds = read_json(job.inputs["scorer"] / "training.json")["folds"]
    scorer_of = {f"learners/{speaker}": members[fold] for speaker, fold in folds.items()}

    def study(row: Row) -> Iterator[tuple[str, np.ndarray]]:
        """A take's arrays. A learner's row gains the scorer's marks."""
        key, kind, speaker, whole = row["key"], row["kind"], row["speaker"], store.take(row)
        hearing = Hearing.of(store.frames(row), tdnn)
        guide, ear = networks[guide_of.get(speaker, "guide")], networks["ear"]
        heads = Heard.by(guide, ear, hearing).heads(HEADS)
        rng = np.random.default_rng(seed_of(job.config.seed, key))
        own = Study(whole, heads, hearing.acoustics.chain, costs, rng)
        yield from _judges_cases(row, own, job.config.listener.references)
        if kind not in ("learners", "native"):
            return
        slots = slots_of(whole.attempts, whole.alignment, heads)
        for cases in stress_cases(whole, hearing.frames):
            yield from _named("stress", cases)
        if kind == "native":
            yield from _named("pairs", PairCases.of(slots))
        elif features := Reading(hearing, whole.alignment).features:
            scores = Scores.of(
                scorer_of.get(speaker, scorer).predict(features), features, 1, rubric
            )
            row["marks"] = [list(scores.words.items()), list(scores.phones.items())]
            yield from _named(key, slots)

    def process(shard: int, rows: Sequence[Row]) -> list[Row]:
        parts = defaultdict(list)
        for name, array in (pair for row in rows for pair in study(row)):
            parts[name].append(array)
        arrays: Arrays = {name: np.concatenate(own) for name, own in parts.items()}
        save_arrays(arrays, job.scratch / f"{shard}.safetensors")
        return [{**row, "shard": shard} for row in rows]

    return process


STEP = Step(
    stage=10,
    inputs=("ear", "scorer"),
    found=(*TAKE_INPUTS, "ali"),
    options=lambda job: job.sections("listener", "seed"),
    run=_run,
    shard_worker=_shard_worker,
)
