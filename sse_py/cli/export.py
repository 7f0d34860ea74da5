"""`sse export`."""

import logging
from argparse import Namespace

from sse_py.core.errors import UserError
from sse_py.core.files import write_file
from sse_py.review.desk import Desk

log = logging.getLogger(__name__)


def run(args: Namespace) -> int:
    if args.out.suffix.lower() != ".csv":
        raise UserError(f"The name of {args.out} must end in .csv.")
    # It may be the class's own table, or an export that has been edited since.
    if args.out.exists():
        raise UserError(f"{args.out} exists. Remove it, or choose another name.")
    desk = Desk(args.results)
    write_file(args.out, desk.export(args.people_only))
    log.info("%s", desk.describe_reviews())
    return 0
