"""The poster's comparison of graders, for responses and for speakers."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from sse_py.core.files import read_json
from sse_py.core.metrics import members_by, share
from sse_py.core.rubric import Rubric
from sse_py.evaluation.intervals import rejection_figures
from sse_py.evaluation.judged import Figures, Judged, rounded, scores_and_ratings
from sse_py.model.calibration import doubt_of_mean
from sse_py.model.graders import Predictor
from sse_py.model.trust import Trust, load_groups
from sse_py.model.vectors import Response
from sse_py.train.graders import load_grader


def read_graders(uncertainty: Path) -> dict[str, Predictor]:
    """All that stage 11 compared."""
    states = load_groups(uncertainty / "graders.safetensors")
    names = read_json(uncertainty / "graders.json")["held_out_auc_rr"]
    return {name: load_grader(name, states[name]) for name in names}


def compare_graders(
    judged: Sequence[Judged],
    responses: Sequence[Response],
    graders: Mapping[str, Predictor],
    error_unit: float,
    trust: Trust,
    rubric: Rubric,
) -> Figures:
    """On the main aspect. A grader's row has its own corrected scores, and its own variance."""
    main, calibration = rubric.main_aspect, trust.info.aspects[rubric.main_aspect]
    scores, ratings = scores_and_ratings(judged, main)
    vectors, systems = trust.vectoriser(responses), {}
    for name, grader in graders.items():
        correction, variance = grader(vectors)
        systems[name] = scores + correction * error_unit, np.sqrt(variance)
    members = np.array([r.prediction.sentence[:, rubric.aspects.index(main)] for r in responses])
    systems["ensemble spread"] = scores, members.std(1)
    systems["lowest scores"] = scores, -scores
    systems["exported"] = scores, np.array([item.estimates[main].std for item in judged])

    speakers = list(members_by(item.utterance.speaker for item in judged).values())

    def means(values: np.ndarray) -> np.ndarray:
        return np.array([values[own].mean() for own in speakers])

    def doubts(stds: np.ndarray) -> np.ndarray:
        return np.array([doubt_of_mean(stds[own], calibration.shared) for own in speakers])

    stds = doubts(systems["exported"][1]) * calibration.speaker.factor
    reach = (means(ratings) - means(scores)) / stds
    covered = (calibration.speaker.below <= reach) & (reach <= calibration.speaker.above)
    return {
        "responses": {name: rejection_figures(s, ratings, d) for name, (s, d) in systems.items()},
        "speakers": {
            name: rejection_figures(
                means(s), means(ratings), means(d) if name == "lowest scores" else doubts(d)
            )
            for name, (s, d) in systems.items()
        },
        **rounded({"speaker_coverage": share(covered)}),
    }
