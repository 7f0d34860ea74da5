"""The graders of Malinin et al.: each maps a response's vector to a mean and a variance.

They learn what the scorer got wrong, so their mean is a correction to its score.
"""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from sse_py.core.errors import UserError
from sse_py.core.frames import Arrays
from sse_py.core.training import fit

HIDDEN = 32
STEPS_PER_EPOCH, BATCH_SIZE = 10, 256
DROPOUT, DROPOUT_SAMPLES = 0.2, 50
MAX_GP_POINTS = 500
FACTORS, INFLATION = 5, 3.0
WIDE_VARIANCE, ALPHA = 9.0, 0.1
MIN_RATER_VARIANCE = 0.1


@dataclass(frozen=True)
class GraderData:
    """`vectors` are standardised, and the others are in units of the scorer's RMSE."""

    vectors: np.ndarray
    errors: np.ndarray
    rater_variance: np.ndarray
    artificial: Arrays = field(default_factory=dict)
    """Vectors of speech that should be doubted, by their source."""

    def rows(self, chosen: np.ndarray) -> "GraderData":
        names = ("vectors", "errors", "rater_variance")
        return replace(self, **{name: getattr(self, name)[chosen] for name in names})


class MissingDataError(UserError):
    """The corpus lacks what a grader learns from."""


def gaussian_kl(mean_p: Tensor, variance_p: Tensor, mean_q: Tensor, variance_q: Tensor) -> Tensor:
    """KL(p ‖ q)."""
    ratio = variance_p / variance_q
    return (ratio + (mean_p - mean_q) ** 2 / variance_q - 1 - ratio.log()) / 2


class Grader(ABC):
    @abstractmethod
    def fit(self, data: GraderData, seed: int) -> Arrays:
        """Return all that was learnt, as `load` takes it."""

    @abstractmethod
    def load(self, state: Arrays) -> None: ...

    @abstractmethod
    def predict(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's mean and variance."""


class GaussianProcess(Grader):
    def fit(self, data: GraderData, seed: int) -> Arrays:
        data = data.rows(np.random.default_rng(seed).permutation(len(data.errors))[:MAX_GP_POINTS])
        state = {"vectors": data.vectors, "errors": data.errors, "theta": np.log([0.3, 5, 0.7])}
        return {**state, "theta": self._regressor(state, "fmin_l_bfgs_b").kernel_.theta}

    def load(self, state: Arrays) -> None:
        self._model = self._regressor(state, None)

    def predict(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        mean, std = self._model.predict(vectors, return_std=True)
        return mean, std**2

    @staticmethod
    def _regressor(state: Arrays, optimizer: str | None) -> Any:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.gaussian_process import GaussianProcessRegressor, kernels

        kernel = kernels.ConstantKernel() * kernels.RBF() + kernels.WhiteKernel()
        model = GaussianProcessRegressor(
            kernel.clone_with_theta(state["theta"]), optimizer=optimizer
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return model.fit(state["vectors"].astype(float), state["errors"])


class _Perceptron(Grader):
    """Two hidden layers, and outputs for a mean and a log variance."""

    def __init__(self, activation: Callable[[Tensor], Tensor]) -> None:
        self._activation = activation

    def load(self, state: Arrays) -> None:
        self._build(state["0.weight"].shape[1])
        self._layers.load_state_dict({name: torch.tensor(value) for name, value in state.items()})

    def _build(self, width: int) -> None:
        sizes = [(width, HIDDEN), (HIDDEN, HIDDEN), (HIDDEN, 2)]
        self._layers = nn.ModuleList(nn.Linear(*size) for size in sizes)

    def _forward(self, vectors: Tensor, masks: Tensor | None = None) -> tuple[Tensor, Tensor]:
        for depth in (0, 1):
            vectors = self._activation(self._layers[depth](vectors))
            vectors = vectors if masks is None else vectors * masks[depth]
        mean, log_variance = self._layers[2](vectors).unbind(-1)
        return mean, log_variance.clamp(-5, 5).exp()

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
        return {name: value.numpy().copy() for name, value in self._layers.state_dict().items()}


class MonteCarloDropout(_Perceptron):
    def fit(self, data: GraderData, seed: int) -> Arrays:
        def loss_of(vectors: Tensor, errors: Tensor, _raters: Tensor) -> Tensor:
            return ((self._forward(vectors, self._masks(len(vectors)))[0] - errors) ** 2).mean()

        torch.manual_seed(seed)
        self._build(data.vectors.shape[1])
        return self._train(data, loss_of, 15, seed)

    @torch.no_grad()
    def predict(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        # The same masks for every response, so that a score repeats.
        masks = self._masks(DROPOUT_SAMPLES, torch.Generator().manual_seed(0))
        samples, _ = self._forward(torch.tensor(vectors).float()[:, None], masks)
        return samples.mean(1).numpy(), samples.var(1).numpy() + 1e-6

    @staticmethod
    def _masks(count: int, generator: torch.Generator | None = None) -> Tensor:
        return (torch.rand(2, count, HIDDEN, generator=generator) > DROPOUT) / (1 - DROPOUT)


class DensityNetwork(_Perceptron):
    def __init__(self) -> None:
        super().__init__(torch.relu)

    def fit(self, data: GraderData, seed: int) -> Arrays:
        def loss_of(vectors: Tensor, errors: Tensor, _raters: Tensor) -> Tensor:
            mean, variance = self._forward(vectors)
            return ((errors - mean) ** 2 / variance + variance.log()).mean() / 2

        torch.manual_seed(seed)
        self._build(data.vectors.shape[1])
        return self._train(data, loss_of, 10, seed)

    @torch.no_grad()
    def predict(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        mean, variance = self._forward(torch.tensor(vectors).float())
        return mean.numpy(), variance.numpy()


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
        from sklearn.decomposition import FactorAnalysis

        with warnings.catch_warnings(action="ignore"):
            model = FactorAnalysis(FACTORS, max_iter=30, random_state=0).fit(data.vectors)
        covariance = INFLATION**2 * model.get_covariance().astype(float)
        return np.random.default_rng(seed).multivariate_normal(
            model.mean_, covariance, 2000, check_valid="ignore"
        )


GRADERS: dict[str, Callable[[], Grader]] = {
    "gp": GaussianProcess,
    "mcd_relu": partial(MonteCarloDropout, torch.relu),
    "mcd_tanh": partial(MonteCarloDropout, torch.tanh),
    "ddn": DensityNetwork,
    "ddn_mt": partial(MultiTaskDensityNetwork, "factors"),
    "ddn_mt_pseudo": partial(MultiTaskDensityNetwork, "pseudo"),
    "ddn_mt_noisy": partial(MultiTaskDensityNetwork, "noisy"),
    "ddn_mt_unrated": partial(MultiTaskDensityNetwork, "unrated"),
    "ddn_mt_raters": partial(MultiTaskDensityNetwork, "factors", narrow_from_raters=True),
}


def load_grader(name: str, state: Arrays) -> Grader:
    grader = GRADERS[name]()
    grader.load(state)
    return grader
