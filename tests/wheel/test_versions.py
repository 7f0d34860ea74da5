"""The two installs are the two ends of what pyproject.toml allows."""

from packaging.version import Version

from tests.bounds import PLAIN, lower_bound, stops_before_a_break

VERSIONS = """
import json, sys
from importlib.metadata import version
print(json.dumps({name: version(name) for name in sys.argv[1:]}))
"""


def test_no_bound_promises_more_than_is_tested(install):
    def is_end(allowed, version):
        if install.environment.name == "lowest":
            return lower_bound(allowed) == Version(version)
        return stops_before_a_break(allowed, version)

    tested = install.evaluate_python(VERSIONS, *PLAIN)
    assert {name: own for name, own in tested.items() if not is_end(PLAIN[name], own)} == {}
