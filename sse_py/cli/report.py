"""`sse report`."""

import logging
from argparse import Namespace

from sse_py.report.site import write_site
from sse_py.review.desk import Desk

log = logging.getLogger(__name__)


def run(args: Namespace) -> int:
    desk = Desk(args.results)
    write_site(desk.reviewed_results(), args.out)
    log.info("%s", desk.describe_reviews())
    print(args.out / "index.html")
    return 0
