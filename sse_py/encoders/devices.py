"""What needs torch: a GPU, and the encoders other than Whisper."""

import importlib.util
import logging
import warnings
from functools import cache

from sse_py.core.errors import UserError

log = logging.getLogger(__name__)


def require_torch(user: str) -> None:
    if not all(map(importlib.util.find_spec, ("torch", "transformers"))):
        raise UserError(f'{user} needs the extra "torch". In a clone: pip install ".[torch]"')


@cache
def choose_device(name: str) -> str:
    """`auto` takes a GPU only where this torch can run on it."""
    if name == "cpu":
        return name
    if not importlib.util.find_spec("torch"):
        require_torch("A GPU")
    import torch

    fault = _gpu_fault()
    if fault and name == "cuda":
        raise UserError(f"The device is 'cuda', but {fault}. Choose 'cpu', or see docs/setup.md.")
    if fault and torch.cuda.is_available():
        log.warning("using the CPU, since %s; see docs/setup.md", fault)
    return "cpu" if fault else "cuda"


def _gpu_fault() -> str | None:
    import torch

    if not torch.cuda.is_available():
        return "torch finds no GPU"
    # A torch that is older than the card finds it, and fails only at its first kernel.
    try:
        with warnings.catch_warnings(action="ignore"):
            ones = torch.ones(1, 1, 1, device="cuda")
            torch.conv1d(ones, ones).item()
    except RuntimeError as error:
        return f"torch {torch.__version__} cannot use this GPU ({str(error).splitlines()[0]})"
    # TF32 convolutions would make frames differ between a GPU and a CPU.
    torch.backends.cudnn.allow_tf32 = False
    return None
