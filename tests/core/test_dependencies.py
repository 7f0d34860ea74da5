import re
from importlib.metadata import packages_distributions

import grimp
import pytest
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from tests.bounds import EXTRAS, PLAIN, ROOT, lower_bound, stops_before_a_break, upper_bound

_PINNED = re.findall(r"^(\S+)==(\S+)$", (ROOT / "utils/requirements/main.txt").read_text(), re.M)
PINS = {canonicalize_name(name): version for name, version in _PINNED}


def test_every_dependency_has_both_bounds_around_its_pin():
    for name, allowed in (PLAIN | EXTRAS).items():
        assert lower_bound(allowed) and upper_bound(allowed), name
        assert PINS[name] in allowed, name


def test_the_extras_stop_before_a_break_from_their_pins():
    """The wheel's test asks the same of the plain install, from its newest versions."""
    assert [name for name in EXTRAS if not stops_before_a_break(EXTRAS[name], PINS[name])] == []


@pytest.mark.parametrize(
    ("allowed", "tested", "stops"),
    [
        (">=1,<2", "1.4", True),
        (">=1,<3", "1.4", False),
        (">=0.2,<0.5", "0.4.1", True),
        (">=0.2,<1", "0.4.1", False),
        ("==3.4.0", "3.4.0", True),
        (">=0.20", "0.23", False),
    ],
)
def test_what_counts_as_a_break(allowed, tested, stops):
    assert stops_before_a_break(SpecifierSet(allowed), tested) == stops


def test_all_that_is_imported_is_declared_and_so_has_bounds():
    graph = grimp.build_graph("sse_py", include_external_packages=True, cache_dir=None)
    installed = packages_distributions()
    # k2 has an environment of its own.
    for module in (graph.modules & installed.keys()) - {"sse_py", "k2"}:
        assert set(map(canonicalize_name, installed[module])) & (PLAIN | EXTRAS).keys(), module
