"""Open a step's inputs: those that its call names, and what those were made from."""

from collections.abc import Mapping
from pathlib import Path

from sse_py.core.errors import UserError
from sse_py.recipe.engine.artifacts import Artifact, Opener, UnusableArtifactError
from sse_py.recipe.engine.step import Step, load_step

MAKERS = {
    "data": "prepare_data",
    "native_data": "prepare_native",
    "speech": "prepare_data or prepare_native",
    "dict": "prepare_dict",
    "lang": "prepare_lang",
    "frames": "cache_frames",
    "native_frames": "cache_frames",
    "tdnn": "train_tdnn",
    "ali": "align",
    "pseudo": "decode_pseudo",
    "labels": "label_pseudo",
    "features": "make_features",
    "scenes": "make_scenes",
    "anchor": "train_anchor",
    "ear": "train_ear",
    "scorer": "train_scorer",
    "listener": "train_listener",
    "uncertainty": "train_uncertainty",
    "model": "export_model",
}
"""An input has one name in every step, by which stamps know it."""


def open_inputs(step: Step, paths: Mapping[str, Path], opener: Opener) -> dict[str, Artifact]:
    inputs = {name: _open(paths[name], name, opener) for name in step.inputs}
    ancestors = [ancestor for given in inputs.values() for ancestor in given.lineage()]
    known = {name: path for ancestor in ancestors for name, path in ancestor.inputs.items()}
    for name in step.found:
        if name not in inputs:
            if name not in known:
                raise _run_first(f"No stamp says where {name} is.", MAKERS[name])
            inputs[name] = _open(known[name], name, opener)
    return inputs


def _open(path: Path, name: str, opener: Opener) -> Artifact:
    makers = MAKERS[name].split(" or ")
    try:
        artifact = opener(path)
    except UnusableArtifactError as error:
        maker = error.step if error.step in MAKERS.values() else makers[0]
        raise _run_first(str(error), str(maker)) from None
    if artifact.step not in makers:
        raise UserError(
            f"{path} is the output of {artifact.step}, not of {MAKERS[name]}. See --help."
        )
    return artifact


def _run_first(cause: str, step: str) -> UserError:
    stage = load_step(step).stage
    return UserError(f"{cause} Run stage {stage} ({step}) first: --stage {stage}.")
