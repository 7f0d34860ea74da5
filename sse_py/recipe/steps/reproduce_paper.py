"""Train the paper's systems with paper.seeds seeds, and write its Table 1 and Figure 2.

Nothing is chosen on dev here, so the scorers learn from train and dev, as the paper's did.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import torch

from sse_py.asr.prompt_graph import Words
from sse_py.asr.search import force_words
from sse_py.core.errors import UserError
from sse_py.core.files import seed_of
from sse_py.core.rubric import Rubric, Scale
from sse_py.encoders.hub import locate
from sse_py.experiments.paper import CORRECTED, measure, write_reproduction
from sse_py.experiments.shifts import FIVE_POINTS, across_ages, five_point_ratings, mismatched
from sse_py.features.analysis import Reading
from sse_py.features.phone_features import PhoneFeatures
from sse_py.recipe.engine.shards import run_shards
from sse_py.recipe.engine.step import Job, Row, Step, Worker
from sse_py.recipe.pseudo_references import PSEUDO_INPUTS, PseudoReferences
from sse_py.recipe.stores import FrameStore, HearingStore, read_examples
from sse_py.tables.utterance import read_rubric
from sse_py.train.anchor import train_anchor
from sse_py.train.examples import Example
from sse_py.train.other_prompts import OtherPrompts
from sse_py.train.published import Gopt, Lstm, Published, predict, train_published

SUFFIX_OF_LABEL = {"nmi": "", "nmi_matched": CORRECTED}


def _run(job: Job) -> None:
    ssl, state_width = _state_columns(job)
    if not job.config.paper.seeds or not 0 < len(ssl) < state_width:
        raise UserError(
            "This needs paper.seeds of 1 or more, and pooled_layers of both a Whisper and a "
            "self-supervised encoder. See egs/reproduction."
        )
    seeds = [seed_of(job.config.seed, number) for number in range(job.config.paper.seeds)]
    work = ({"seed": seed, "label": label} for label in [*SUFFIX_OF_LABEL, None] for seed in seeds)
    runs = run_shards(job, work, shard_size=1)
    write_reproduction(runs, read_rubric(job.inputs["data"]), job.folder)


def _state_columns(job: Job) -> tuple[np.ndarray, int]:
    """The pooled states' columns that are not Whisper's, and how many there are in all."""
    store = FrameStore(job.inputs["frames"])
    is_ssl = np.repeat(
        [locate(e).family != "whisper" for e in store.encoders], store.pooled_widths()
    )
    return np.flatnonzero(is_ssl), len(is_ssl)


class _Experiment:
    def __init__(self, job: Job) -> None:
        self._job, self._rubric = job, read_rubric(job.inputs["data"])
        heard = HearingStore(job.inputs["frames"], job.inputs["ali"])
        self._training, self._test = (
            [
                with_unread_words(example, heard, self._rubric)
                for example in read_examples(job.inputs["data"], job.inputs["features"], splits)
            ]
            for splits in (["train", "dev"], ["test"])
        )
        self._swapped = dict(_against_other_prompts(heard, self._test))
        self._ssl, self._state_width = _state_columns(job)

    def run(self, shard: int, seed: int, label: str | None) -> Iterator[Row]:
        """The systems that need no anchor, or else one anchor and the scorer that it guides."""
        config, aspects = self._job.config.paper, len(self._rubric.aspects)
        gopt = partial(Gopt, self._job.config.anchor.network, self._state_width, aspects)
        systems: dict[str, Callable[[], Published]] = {
            "LSTM": partial(Lstm, self._state_width, aspects),
            "M-SSL": partial(gopt, self._ssl),
            "M-SSL/WSL": gopt,
        }
        anchor = None
        if label:
            references, suffix = PseudoReferences(self._job, label), SUFFIX_OF_LABEL[label]
            checkpoint = self._job.scratch / f"anchor {shard}.safetensors"
            anchor = train_anchor(
                references.weights, references.load, self._job.config.anchor, seed, checkpoint
            )
            systems = {f"M-iMSE{suffix}": gopt}
            yield from self._results(f"Anchor only{suffix}", seed, lambda _: anchor)

        def train(name: str, examples: list[Example]) -> Published:
            torch.manual_seed(seed)
            return train_published(systems[name](), examples, anchor, config, seed)

        for name in systems:
            yield from self._results(name, seed, partial(train, name))

    def _results(
        self, system: str, seed: int, train: Callable[[list[Example]], Published]
    ) -> Iterator[Row]:
        def result(name: str, scores: np.ndarray, rated: np.ndarray, scale: Scale) -> Row:
            scores = scale.from_unit(np.broadcast_to(scores, rated.shape))
            figures = measure(scores, rated, self._rubric.aspects, scale)
            return {"set": name, "system": system, "seed": seed, "figures": figures}

        model, scale = train(self._training), self._rubric.scale
        features = [example.features for example in self._test]
        ratings = np.stack([example.sentence for example in self._test]).astype(float).round(6)
        yield result("test", predict(model, features), scale.from_unit(ratings).round(6), scale)

        scores = predict(model, [self._swapped.get(r, own) for r, own in enumerate(features)])
        points = five_point_ratings(ratings, np.array(list(self._swapped), int))
        yield result("a 1-5 rubric, with 5% mismatched prompts", scores, points, FIVE_POINTS)

        utterances = ([e.utterance for e in part] for part in (self._training, self._test))
        for name, source, target in across_ages(*utterances):
            model = train([self._training[row] for row in source])
            scores = predict(model, [features[row] for row in target])
            yield result(name, scores, scale.from_unit(ratings[target]).round(6), scale)


def with_unread_words(example: Example, heard: HearingStore, rubric: Rubric) -> Example:
    """The paper's systems have no rule for unread words, so they must see them, as bad phones."""
    utterance = example.utterance
    if example.credit < 1 and (features := _forced(heard, utterance.id, utterance.pronunciations)):
        return Example.of(utterance, features, rubric)
    return example


def _against_other_prompts(
    heard: HearingStore, test: list[Example]
) -> Iterator[tuple[int, PhoneFeatures]]:
    utterances = [example.utterance for example in test]
    others, chosen = OtherPrompts(utterances), mismatched(utterances)
    for row, utterance in enumerate(utterances):
        if utterance.id in chosen:
            words = others.draw(utterance, seed_of(utterance.id))
            if features := _forced(heard, utterance.id, words):
                yield row, features


def _forced(heard: HearingStore, key: str, words: Words) -> PhoneFeatures | None:
    """As the paper aligns, with no way to skip a word."""
    hearing = heard.hearing(key)
    return Reading(hearing, force_words(words, hearing.acoustics.chain, heard.costs)).features


def _shard_worker(job: Job) -> Worker:
    experiment = _Experiment(job)
    return lambda shard, rows: [run for row in rows for run in experiment.run(shard, **row)]


STEP = Step(
    stage=13,
    inputs=("labels", "features"),
    found=("data", *PSEUDO_INPUTS),
    options=lambda job: job.sections("paper", "anchor", "seed"),
    run=_run,
    shard_worker=_shard_worker,
)
