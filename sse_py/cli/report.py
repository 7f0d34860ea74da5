"""`sse report`."""

from argparse import Namespace

from sse_py.report.class_results import ClassResults
from sse_py.report.site import write_site


def run(args: Namespace) -> int:
    write_site(ClassResults.read(args.results), args.out)
    print(args.out / "index.html")
    return 0
