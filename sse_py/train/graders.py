"""The graders of Malinin et al.: each maps a response's vector to a mean and a variance.

They learn what the scorer got wrong, so their mean is a correction to its score.
"""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from sklearn.decomposition import FactorAnalysis
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor, kernels
from torch import Tensor, nn

from sse_py.core.frames import Arrays
from sse_py.model.graders import DROPOUT, MAX_LOG_VARIANCE, PREDICTORS, Predictor
from sse_py.train.loop import arrays_of, fit

HIDDEN = 32
STEPS_PER_EPOCH, BATCH_SIZE = 10, 256
MAX_GP_POINTS = 500
FACTORS, INFLATION = 5, 3.0
TARGET_VARIANCES, ALPHA = (0.1, 9.0), 0.1


def gaussian_kl(mean_p: Tensor, variance_p: Tensor, mean_q: Tensor, variance_q: Tensor) -> Tensor:
    """KL(p ‖ q)."""
    ratio = variance_p / variance_q
    return (ratio + (mean_p - mean_q) ** 2 / variance_q - 1 - ratio.log()) / 2


class Grader(ABC):
    predictor: str
    """The entry of `PREDICTORS` that runs it once it is trained."""

    @abstractmethod
    def fit(self, vectors: np.ndarray, errors: np.ndarray, seed: int) -> Arrays:
        """From standardised vectors and errors in units of the RMSE, to its predictor's state."""


class GaussianProcess(Grader):
    predictor = "gp"

    def fit(self, vectors: np.ndarray, errors: np.ndarray, seed: int) -> Arrays:
        rows = np.random.default_rng(seed).permutation(len(errors))[:MAX_GP_POINTS]
        vectors, errors = vectors[rows], errors[rows]
        kernel = kernels.ConstantKernel(0.3) * kernels.RBF(5) + kernels.WhiteKernel(0.7)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model = GaussianProcessRegressor(kernel).fit(vectors.astype(float), errors)
        return {"vectors": vectors, "errors": errors, "theta": model.kernel_.theta}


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
        self,
        vectors: np.ndarray,
        errors: np.ndarray,
        loss_of: Callable[..., Tensor],
        epochs: int,
        seed: int,
    ) -> Arrays:
        columns = [torch.tensor(c).float() for c in (vectors, errors)]
        fit(
            self._layers,
            lambda rng: list(rng.integers(len(errors), size=(STEPS_PER_EPOCH, BATCH_SIZE))),
            lambda rows: loss_of(*(column[torch.from_numpy(rows)] for column in columns)),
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

    def fit(self, vectors: np.ndarray, errors: np.ndarray, seed: int) -> Arrays:
        def loss_of(vectors: Tensor, errors: Tensor) -> Tensor:
            masks = (torch.rand(2, len(vectors), HIDDEN) > DROPOUT) / (1 - DROPOUT)
            return ((self._forward(vectors, masks)[0] - errors) ** 2).mean()

        torch.manual_seed(seed)
        self._build(vectors.shape[1])
        return self._train(vectors, errors, loss_of, 15, seed)


class DensityNetwork(_Perceptron):
    predictor = "ddn"

    def __init__(self) -> None:
        super().__init__(torch.relu)

    def fit(self, vectors: np.ndarray, errors: np.ndarray, seed: int) -> Arrays:
        def loss_of(vectors: Tensor, errors: Tensor) -> Tensor:
            mean, variance = self._forward(vectors)
            return ((errors - mean) ** 2 / variance + variance.log()).mean() / 2

        torch.manual_seed(seed)
        self._build(vectors.shape[1])
        return self._train(vectors, errors, loss_of, 10, seed)


class MultiTaskDensityNetwork(DensityNetwork):
    """Trained on: towards a narrow target on real vectors, and a wide one on artificial vectors."""

    def fit(self, vectors: np.ndarray, errors: np.ndarray, seed: int) -> Arrays:
        with warnings.catch_warnings(action="ignore"):
            model = FactorAnalysis(FACTORS, max_iter=30, random_state=0).fit(vectors)
        covariance, rng = (
            INFLATION**2 * model.get_covariance().astype(float),
            np.random.default_rng(seed),
        )
        drawn = rng.multivariate_normal(model.mean_, covariance, 2000, check_valid="ignore")
        artificial, (narrow, wide) = torch.tensor(drawn).float(), torch.tensor(TARGET_VARIANCES)

        def loss_of(vectors: Tensor, errors: Tensor) -> Tensor:
            mean, variance = self._forward(artificial[torch.randint(len(artificial), errors.shape)])
            doubting = gaussian_kl(mean.detach(), wide, mean, variance).mean()
            return gaussian_kl(errors, narrow, *self._forward(vectors)).mean() + ALPHA * doubting

        super().fit(vectors, errors, seed)
        return self._train(vectors, errors, loss_of, 5, seed)


GRADERS: dict[str, Callable[[], Grader]] = {
    "gp": GaussianProcess,
    "mcd_relu": partial(MonteCarloDropout, "relu"),
    "mcd_tanh": partial(MonteCarloDropout, "tanh"),
    "ddn": DensityNetwork,
    "ddn_mt": MultiTaskDensityNetwork,
}


def load_grader(name: str, state: Arrays) -> Predictor:
    return PREDICTORS[GRADERS[name]().predictor](state)
