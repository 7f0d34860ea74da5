"""The project's dependencies, and where their versions must stop."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

ROOT = Path(__file__).parents[1]
_PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def _by_name(lines):
    return {canonicalize_name(own.name): own.specifier for own in map(Requirement, lines)}


PLAIN = _by_name(_PROJECT["dependencies"])
EXTRAS = _by_name(
    line
    for extra, lines in _PROJECT["optional-dependencies"].items()
    for line in lines
    if extra != "dev" and not line.startswith(_PROJECT["name"])
)


def lower_bound(specifier):
    return next((Version(s.version) for s in specifier if s.operator in (">=", "==")), None)


def upper_bound(specifier):
    return next((Version(s.version) for s in specifier if s.operator in ("<", "==")), None)


def stops_before_a_break(specifier, tested):
    """After 1.4 the next breaking version is 2, and after 0.4 it is 0.5."""
    version, bound = Version(tested), upper_bound(specifier)
    breaking = Version(f"{version.major + 1}" if version.major else f"0.{version.minor + 1}")
    return bound is not None and bound <= breaking and breaking not in specifier
