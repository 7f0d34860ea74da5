"""The parts of a model folder of any released format, as today's format has them.

A folder is converted as it is read, and is never rewritten. What an older format left to its code
is frozen here, so that no later default changes its verdicts.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from pydantic import BaseModel

from sse_py.asr.tdnn import Tdnn
from sse_py.core.errors import UserError
from sse_py.core.files import read_json
from sse_py.core.frames import Arrays
from sse_py.core.rubric import Rubric
from sse_py.features.heard import Head
from sse_py.model.ensemble import Ensemble
from sse_py.model.listener import UNCHANGED, Listener, ListenerInfo, untrained_guide
from sse_py.model.perceptron import Perceptron
from sse_py.model.policy import Policy
from sse_py.model.trust import Trust, TrustInfo, load_groups

MODEL_FORMAT = 3
Settings = TypeVar("Settings", bound=BaseModel)

OLDER_SEGMENTS = {"pause": 600, "breath": 15, "phrase": 400, "margin": 15}
"""These learnt from whole sentences, however they halted."""
OLDER_COSTS = {
    **{"pause": 1, "jump": 60, "further_repeat": 1, "filler_lead": 0.1},
    **{
        "talk": 1.35,
        "talk_start": 40,
        "skip_after_talk": 30,
        "guide_share": 0.25,
        "guide_floor": 9,
    },
}
NO_GUIDE = {"guide_share": 0}
OLDER_COST_FACTORS = {"garbage": 1.2, "repeat": 1.25, "skip": 3}
"""Their costs were set against the TDNN alone. With more of the guide, their totals would move."""
OLDER_POLICY = {
    **{"sure_match": 4, "borderline_match": -2, "plain_match": 10, "fair_score": -0.1},
    **{"short_prompt_phones": 8, "allowance": 0.25, "min_english": 0.05, "language_seconds": 3},
    **{"unfamiliar_above": 2, "excusing_novelty": 3, "good_score": 0.8, "min_answer_words": 5},
    **{"min_speech_share": 0.3, "min_silent_seconds": 5, "mispronounced_below": 7},
    **{"wrong_sound_above": 0.5, "misread_above": 0.9, "sure_choice": 0.7, "filler_odds": 1.5},
    **{"other_voice_cost": 3, "told_misfit": 2, "reader_share": 0.8, "rival_share": 0.3},
    **{"transcript_skip": 20, "stall_costs": {}},
}
OLDER_HEADS: list[Head] = ["ear_ctc", "ear", "chain", "posteriors"]
USUAL_DELIVERY = (0.6, 1.3, -0.15, -0.1, -0.02, 0.0)
"""Format 2 also blended six measures of an open answer's delivery, which now count as these."""
FIRST_HEAD_WEIGHTS, FIRST_BIAS, FIRST_CHOICE_WEIGHTS = (2.0, 2.0), -7.0, (0.3, 0.1)
FIRST_OMITTED_COLUMN, FIRST_MISSING_MEASURES = -4, 6


def stored(kind: type[Settings], values: dict[str, Any]) -> Settings:
    """No default stands in for what a folder lacks."""
    if missing := sorted(kind.model_fields.keys() - values.keys()):
        raise ValueError(f"it lacks {', '.join(missing)}")
    return kind(**values)


def read_format(folder: Path) -> int:
    if not (folder / "model.json").is_file():
        raise UserError(f"{folder} is no model folder: it has no model.json. Stage 12 writes one.")
    if (number := read_json(folder / "model.json")["format"]) > MODEL_FORMAT:
        raise UserError(f"{folder} was written by a newer release. Upgrade this package.")
    return int(number)


def read_info(folder: Path) -> dict[str, Any]:
    number, info = read_format(folder), read_json(folder / "model.json")
    if number < 2:
        for encoder in [*info["encoders"], info["transcriber"]]:
            encoder["min_seconds"] = 0
        info |= {"segments": OLDER_SEGMENTS, "align": OLDER_COSTS | info["align"] | NO_GUIDE}
    elif number < 3:
        costs = {n: own * OLDER_COST_FACTORS.get(n, 1) for n, own in info["align"].items()}
        info |= {"segments": OLDER_SEGMENTS, "align": OLDER_COSTS | costs}
    return {**info, "format": MODEL_FORMAT}


def read_trust_and_policy(folder: Path, rubric: Rubric) -> tuple[Trust, Policy]:
    number, trust = read_format(folder), read_json(folder / "uncertainty.json")
    groups = load_groups(folder / "uncertainty.safetensors")
    head = groups["unscripted"]
    if number < 2:
        trust["prompt_match"]["weights"] += [0.0] * FIRST_MISSING_MEASURES
        percentiles = trust["aspects"][rubric.main_aspect]["response"]["percentiles"]
        policy = {**trust.pop("audio_limits"), "doubt_percentiles": percentiles}
        predictor = "ddn" if "ddn" in trust["grader"] else trust["grader"]
        trust = {"predictor": predictor, "novelty_widening": 0, "unscripted_widening": 1, **trust}
        head["blend"] = np.tile(np.eye(1, 5, 1), (len(head["bias"]), 1))
    else:
        policy = read_json(folder / "policy.json")
    if head["blend"].shape[1] > 5:
        head["blend"][:, 0] += head["blend"][:, 4:-1] @ USUAL_DELIVERY
        head["blend"] = head["blend"][:, [0, 1, 2, 3, -1]]
    policy = OLDER_POLICY | policy if number < 3 else policy
    return Trust.of(stored(TrustInfo, trust), groups), stored(Policy, policy)


def read_scorer(folder: Path) -> Ensemble:
    scorer, number = Ensemble.load(folder, "scorer"), read_format(folder)
    members = [_without_omitted_mark(own) if number < 2 else own for own in scorer.members]
    # Before format 3, a second row scored stress.
    heads = ({n: own[n][:1] for n in ("word_head.weight", "word_head.bias")} for own in members)
    return replace(scorer, members=[own | head for own, head in zip(members, heads, strict=True)])


def _without_omitted_mark(member: Arrays) -> Arrays:
    """Format 1 had a column for omitted phones, which is 0 for those that were said."""
    names = "inputs.classical_mean", "inputs.classical_scale", "reader.classical.weight"
    mean, scale, weight = (member[name][..., FIRST_OMITTED_COLUMN] for name in names)
    bias = member["reader.classical.bias"] + weight * np.clip(-mean * scale, -6, 6)
    kept = {name: np.delete(member[name], FIRST_OMITTED_COLUMN, axis=-1) for name in names}
    return member | kept | {"reader.classical.bias": bias}


def _with_usual_leads(judge: Arrays) -> Arrays:
    """Format 2's did not read the reading's usual leads, which are now its last numbers."""

    def widened(array: np.ndarray) -> np.ndarray:
        return np.pad(array, [(0, 0)] * (array.ndim - 1) + [(0, len(OLDER_HEADS))])

    return judge | {name: widened(judge[name]) for name in ("mean", "scale", "input.weight")}


def read_listener(folder: Path, tdnn: Tdnn) -> Listener:
    if (number := read_format(folder)) > 2:
        return Listener.load(folder)
    if number == 2:
        # Its one ear was also its guide.
        info = ListenerInfo(heads=OLDER_HEADS, **read_json(folder / "listener.json"))
        ear = Tdnn.load(folder, "ear")
        groups = load_groups(folder / "listener.safetensors")
        return Listener.of(info, ear, ear, groups | {"judge": _with_usual_leads(groups["judge"])})
    # Format 1 had none, so the leads of its TDNN's own heads decide, and its marks stand.
    info = ListenerInfo(heads=OLDER_HEADS, choice_weights=[0.0, 0.0, *FIRST_CHOICE_WEIGHTS])
    judge = Perceptron.linear([0.0, 0.0, *FIRST_HEAD_WEIGHTS], FIRST_BIAS)
    guide = untrained_guide(tdnn)
    return Listener(info, guide, guide, judge, UNCHANGED, UNCHANGED, stress=None)
