"""What the scorer learns from, read from a work folder. Its experiments read the same."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from sse_py.core.config import ScorerConfig
from sse_py.core.files import read_jsonl
from sse_py.recipe.engine.artifacts import Artifact
from sse_py.recipe.stores import examples_of, read_natives
from sse_py.tables.utterance import Utterance, read_rubric, read_utterances
from sse_py.train.anchor import anchor_scores, load_anchor
from sse_py.train.examples import Example
from sse_py.train.members import Lessons, pretrain
from sse_py.train.network import Network
from sse_py.train.scorer import Extras
from sse_py.train.unrated import labelled_by_decoding

LESSON_INPUTS = ("data", "labels", "features", "scenes", "anchor")


def read_copies(inputs: Mapping[str, Path], rated: Iterable[Utterance]) -> list[Example]:
    """The second copy of a recording is its turn in a conversation."""
    count = Artifact.read(inputs["scenes"]).options["augment"]["copies"]
    kinds = ["copy", "turn"][: max(count, 1)]
    return examples_of(rated, read_rubric(inputs["data"]), inputs["scenes"], *kinds)


def read_lessons(inputs: Mapping[str, Path], splits: Collection[str]) -> Lessons:
    rubric, scenes = read_rubric(inputs["data"]), inputs["scenes"]
    utterances = list(read_utterances(inputs["data"], splits))
    examples = examples_of(utterances, rubric, inputs["features"])
    rated = [utterance for utterance in utterances if utterance.ratings]
    return Lessons(
        rated=[example for example in examples if example.utterance.ratings],
        unrated=[example for example in examples if not example.utterance.ratings],
        anchor=anchor_scores(load_anchor(inputs["anchor"]), examples) if examples else {},
        extras=Extras(
            copies=read_copies(inputs, rated),
            planted=examples_of(rated, rubric, scenes, "planted"),
            natives=read_natives(scenes, rubric),
            twins=read_natives(scenes, rubric, "twin"),
        ),
    )


def pretrained(
    inputs: Mapping[str, Path],
    ratings: int,
    config: ScorerConfig,
    seed: int,
    checkpoint: Path | None = None,
) -> Network | None:
    """On all the training speech, with its ratings hidden. Many `ratings` leave it no gain."""
    nmi = {row["id"]: row["decoded"] for row in read_jsonl(inputs["labels"] / "labels.jsonl")}
    if not config.pretraining_epochs or not nmi or ratings >= config.pretraining_below:
        return None
    rubric, scenes = read_rubric(inputs["data"]), inputs["scenes"]
    hidden = [u.without_ratings() for u in read_utterances(inputs["data"], ["train"])]
    examples = labelled_by_decoding(examples_of(hidden, rubric, inputs["features"]), nmi)
    planted = examples_of(hidden, rubric, scenes, "planted")
    extras = Extras(planted=planted, natives=read_natives(scenes, rubric))
    return pretrain(examples, extras, config, seed, checkpoint)
