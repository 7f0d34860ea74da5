"""The parts of a model folder of any released format, as today's format has them.

A folder is converted as it is read, and is never rewritten.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from sse_py.asr.tdnn import Tdnn
from sse_py.core.errors import UserError
from sse_py.core.files import read_json
from sse_py.core.frames import Arrays
from sse_py.core.rubric import Rubric
from sse_py.model.ensemble import Ensemble
from sse_py.model.listener import UNCHANGED, Listener, ListenerInfo, untrained_ear
from sse_py.model.perceptron import Perceptron
from sse_py.model.prompt_match import EAR_MEASURES

MODEL_FORMAT = 2
FIRST_HEAD_WEIGHTS, FIRST_BIAS, FIRST_CHOICE_WEIGHTS = (2.0, 2.0), -7.0, (0.3, 0.1)
FIRST_OMITTED_COLUMN = -4


def read_format(folder: Path) -> int:
    if not (folder / "model.json").is_file():
        raise UserError(f"{folder} is no model folder: it has no model.json. Stage 12 writes one.")
    if (number := read_json(folder / "model.json")["format"]) > MODEL_FORMAT:
        raise UserError(f"{folder} was written by a newer release. Upgrade this package.")
    return int(number)


def read_info(folder: Path) -> dict[str, Any]:
    is_first, info = read_format(folder) == 1, read_json(folder / "model.json")
    if is_first:
        for encoder in [*info["encoders"], info["transcriber"]]:
            encoder["min_seconds"] = 0
    return {**info, "format": MODEL_FORMAT}


def read_trust_and_policy(folder: Path, rubric: Rubric) -> tuple[dict[str, Any], dict[str, Any]]:
    trust = read_json(folder / "uncertainty.json")
    if read_format(folder) > 1:
        return trust, read_json(folder / "policy.json")
    trust["prompt_match"]["weights"] += [0.0] * EAR_MEASURES
    # Format 1 had the fitted limits here, and the other thresholds in its code.
    percentiles = trust["aspects"][rubric.main_aspect]["response"]["percentiles"]
    policy = {**trust.pop("audio_limits"), "doubt_percentiles": percentiles}
    return {**trust, "predictor": "ddn" if "ddn" in trust["grader"] else trust["grader"]}, policy


def read_scorer(folder: Path) -> Ensemble:
    scorer = Ensemble.load(folder, "scorer")
    if read_format(folder) > 1:
        return scorer
    return replace(scorer, members=list(map(_without_omitted_mark, scorer.members)))


def _without_omitted_mark(member: Arrays) -> Arrays:
    """Format 1 had a column for omitted phones, which is 0 for those that were said."""
    names = "inputs.classical_mean", "inputs.classical_scale", "reader.classical.weight"
    mean, scale, weight = (member[name][..., FIRST_OMITTED_COLUMN] for name in names)
    bias = member["reader.classical.bias"] + weight * np.clip(-mean * scale, -6, 6)
    kept = {name: np.delete(member[name], FIRST_OMITTED_COLUMN, axis=-1) for name in names}
    return member | kept | {"reader.classical.bias": bias}


def read_listener(folder: Path, tdnn: Tdnn) -> Listener:
    if read_format(folder) > 1:
        return Listener.load(folder)
    # Format 1 had none, so the leads of its TDNN's own heads decide, and its marks stand.
    weights = [0.0, 0.0, *FIRST_HEAD_WEIGHTS]
    info = ListenerInfo(choice_weights=[0.0, 0.0, *FIRST_CHOICE_WEIGHTS])
    judge = Perceptron.linear(weights, FIRST_BIAS)
    return Listener(info, untrained_ear(tdnn), judge, UNCHANGED, UNCHANGED, None)
