"""A step's stage and environment, read from its source.

Its module cannot be imported for them, since each environment lacks some of the other's packages.
"""

import ast
from pathlib import Path
from typing import NamedTuple

STEPS = Path(__file__).parents[1] / "steps"


class Declared(NamedTuple):
    stage: int
    environment: str = "main"


def declared(step: str) -> Declared:
    """The step's `STEP = Step(...)` comes last in its module."""
    last = ast.parse((STEPS / f"{step}.py").read_bytes()).body[-1]
    assert isinstance(last, ast.Assign) and isinstance(last.value, ast.Call)
    own = (option for option in last.value.keywords if option.arg in Declared._fields)
    return Declared(**{str(option.arg): ast.literal_eval(option.value) for option in own})
