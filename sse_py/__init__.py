"""Score learners' spoken English. `Scorer` is the way in; importing this loads nothing heavy."""

import importlib
import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sse_py.assess.assessment import Assessment
    from sse_py.assess.scorer import Scorer
    from sse_py.core.errors import UserError

# ONNX Runtime and Hugging Face's libraries report their use unless told not to before they load.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
# Some proxies of the hub advise a timeout of decades, which overflows httpcore2's wait to connect.
if float(os.environ.get("HF_HUB_ETAG_TIMEOUT") or 0) > 86400:
    os.environ["HF_HUB_ETAG_TIMEOUT"] = "86400"

__version__ = "0.3.0"
__all__ = ["Assessment", "Scorer", "UserError"]

_MODULES = {
    "Assessment": "assess.assessment",
    "Scorer": "assess.scorer",
    "UserError": "core.errors",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'sse_py' has no attribute '{name}'")
    return getattr(importlib.import_module(f"sse_py.{_MODULES[name]}"), name)
