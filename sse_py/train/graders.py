"""The graders of Malinin et al.: each maps a response's vector to a mean and a variance.

They learn what the scorer got wrong, so their mean is a correction to its score.
"""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import torch
from sklearn.decomposition import FactorAnalysis
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor, kernels
from torch import Tensor, nn

from sse_py.core.errors import UserError
from sse_py.core.frames import Arrays
from sse_py.model.graders import DROPOUT, MAX_LOG_VARIANCE, PREDICTORS, Predictor
from sse_py.train.loop import arrays_of, fit

HIDDEN = 32
STEPS_PER_EPOCH, BATCH_SIZE = 10, 256
MAX_GP_POINTS = 500
FACTORS, INFLATION = 5, 3.0
WIDE_VARIANCE, ALPHA = 9.0, 0.1
MIN_RATER_VARIANCE = 0.1
ROWS = ("vectors", "errors", "rater_variance")


@dataclass(frozen=True)
class GraderData:
    """`vectors` are standardised, and the others are in units of the scorer's RMSE."""

    vectors: np.ndarray
    errors: np.ndarray
    rater_variance: np.ndarray
    artificial: Arrays = field(default_factory=dict)
    """Vectors of speech that should be doubted, by their source."""
    changed: "GraderData | None" = None
    """The same speakers through other channels, mild and spoilt, with the scorer's errors there."""

    def rows(self, chosen: np.ndarray) -> "GraderData":
        return replace(self, **{name: getattr(self, name)[chosen] for name in ROWS})


class MissingDataError(UserError):
    """The corpus lacks what a grader learns from."""


def gaussian_kl(mean_p: Tensor, variance_p: Tensor, mean_q: Tensor, variance_q: Tensor) -> Tensor:
    """KL(p ‖ q)."""
    ratio = variance_p / variance_q
    return (ratio + (mean_p - mean_q) ** 2 / variance_q - 1 - ratio.log()) / 2


class Grader(ABC):
    predictor: str
    """The entry of `PREDICTORS` that runs it once it is trained."""

    @abstractmethod
    def fit(self, data: GraderData, seed: int) -> Arrays:
        """Return all that was learnt, as its predictor takes it."""


class GaussianProcess(Grader):
    predictor = "gp"

    def fit(self, data: GraderData, seed: int) -> Arrays:
        data = data.rows(np.random.default_rng(seed).permutation(len(data.errors))[:MAX_GP_POINTS])
        kernel = kernels.ConstantKernel(0.3) * kernels.RBF(5) + kernels.WhiteKernel(0.7)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model = GaussianProcessRegressor(kernel).fit(data.vectors.astype(float), data.errors)
        return {"vectors": data.vectors, "errors": data.errors, "theta": model.kernel_.theta}


class _Perceptron(Grader):
    """Two hidden layers, and outputs for a mean and a log variance."""

    def __init__(self, activation: Callable[[Tensor], Tensor]) -> None:
        self._activation = activation

    def _build(self, width: int) -> None:
        sizes = [(width, HIDDEN), (HIDDEN, HIDDEN), (HIDDEN, 2)]
        self._layers = nn.ModuleList(nn.Linear(*size) for size in sizes)

    def _forward(self, vectors: Tensor, masks: Tensor | None = None) -> tuple[Tensor, Tensor]:
        for depth in (0, 1):
            vectors = self._activation(self._layers[depth](vectors))
            vectors = vectors if masks is None else vectors * masks[depth]
        mean, log_variance = self._layers[2](vectors).unbind(-1)
        return mean, log_variance.clamp(-MAX_LOG_VARIANCE, MAX_LOG_VARIANCE).exp()

    def _train(
        self, data: GraderData, loss_of: Callable[..., Tensor], epochs: int, seed: int
    ) -> Arrays:
        columns = [
            torch.tensor(c).float() for c in (data.vectors, data.errors, data.rater_variance)
        ]
        fit(
            self._layers,
            lambda rng: list(rng.integers(len(data.errors), size=(STEPS_PER_EPOCH, BATCH_SIZE))),
            lambda rows: loss_of(*(column[rows] for column in columns)),
            name="grader",
            epochs=epochs,
            learning_rate=3e-3,
            weight_decay=1.0,
            seed=seed,
        )
        return arrays_of(self._layers)


class MonteCarloDropout(_Perceptron):
    def __init__(self, activation: str) -> None:
        super().__init__(getattr(torch, activation))
        self.predictor = f"mcd_{activation}"

    def fit(self, data: GraderData, seed: int) -> Arrays:
        def loss_of(vectors: Tensor, errors: Tensor, _raters: Tensor) -> Tensor:
            masks = (torch.rand(2, len(vectors), HIDDEN) > DROPOUT) / (1 - DROPOUT)
            return ((self._forward(vectors, masks)[0] - errors) ** 2).mean()

        torch.manual_seed(seed)
        self._build(data.vectors.shape[1])
        return self._train(data, loss_of, 15, seed)


class DensityNetwork(_Perceptron):
    predictor = "ddn"

    def __init__(self) -> None:
        super().__init__(torch.relu)

    def fit(self, data: GraderData, seed: int) -> Arrays:
        def loss_of(vectors: Tensor, errors: Tensor, _raters: Tensor) -> Tensor:
            mean, variance = self._forward(vectors)
            return ((errors - mean) ** 2 / variance + variance.log()).mean() / 2

        torch.manual_seed(seed)
        self._build(data.vectors.shape[1])
        return self._train(data, loss_of, 10, seed)


class SpoiltDensityNetwork(DensityNetwork):
    """It is told the true errors on spoilt speech, where a multi-task one is told to be unsure."""

    def fit(self, data: GraderData, seed: int) -> Arrays:
        parts = [data, data.changed] if data.changed else [data]
        vectors, errors, raters = (
            np.concatenate([getattr(own, name) for own in parts]) for name in ROWS
        )
        return super().fit(GraderData(vectors, errors, raters), seed)


class MultiTaskDensityNetwork(DensityNetwork):
    """Trained on: towards a narrow target on real vectors, and a wide one on artificial vectors."""

    def __init__(self, source: str, narrow_from_raters: bool = False) -> None:
        super().__init__()
        self._source, self._narrow_from_raters = source, narrow_from_raters

    def fit(self, data: GraderData, seed: int) -> Arrays:
        artificial = torch.tensor(self._artificial(data, seed)).float()
        if self._narrow_from_raters and not np.nansum(data.rater_variance):
            raise MissingDataError("no recording has several raters who disagree")

        def loss_of(vectors: Tensor, errors: Tensor, raters: Tensor) -> Tensor:
            narrow = torch.full_like(errors, MIN_RATER_VARIANCE)
            if self._narrow_from_raters:
                narrow = torch.fmax(narrow, raters)
            mean, variance = self._forward(artificial[torch.randint(len(artificial), errors.shape)])
            wide = gaussian_kl(mean.detach(), torch.tensor(WIDE_VARIANCE), mean, variance)
            return gaussian_kl(errors, narrow, *self._forward(vectors)).mean() + ALPHA * wide.mean()

        super().fit(data, seed)
        return self._train(data, loss_of, 5, seed)

    def _artificial(self, data: GraderData, seed: int) -> np.ndarray:
        if self._source != "factors":
            if not len(data.artificial.get(self._source, ())):
                raise MissingDataError(f"there is no {self._source} speech")
            return data.artificial[self._source]
        with warnings.catch_warnings(action="ignore"):
            model = FactorAnalysis(FACTORS, max_iter=30, random_state=0).fit(data.vectors)
        covariance = INFLATION**2 * model.get_covariance().astype(float)
        return np.random.default_rng(seed).multivariate_normal(
            model.mean_, covariance, 2000, check_valid="ignore"
        )


GRADERS: dict[str, Callable[[], Grader]] = {
    "gp": GaussianProcess,
    "mcd_relu": partial(MonteCarloDropout, "relu"),
    "mcd_tanh": partial(MonteCarloDropout, "tanh"),
    "ddn": DensityNetwork,
    "ddn_spoilt": SpoiltDensityNetwork,
    "ddn_mt": partial(MultiTaskDensityNetwork, "factors"),
    "ddn_mt_pseudo": partial(MultiTaskDensityNetwork, "pseudo"),
    "ddn_mt_noisy": partial(MultiTaskDensityNetwork, "noisy"),
    "ddn_mt_unrated": partial(MultiTaskDensityNetwork, "unrated"),
    "ddn_mt_raters": partial(MultiTaskDensityNetwork, "factors", narrow_from_raters=True),
}


def load_grader(name: str, state: Arrays) -> Predictor:
    return PREDICTORS[GRADERS[name]().predictor](state)
