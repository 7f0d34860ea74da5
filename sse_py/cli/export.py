"""`sse export`."""

from argparse import Namespace

from sse_py.core.errors import UserError
from sse_py.core.files import atomic
from sse_py.review.desk import Desk


def run(args: Namespace) -> int:
    if args.out.suffix.lower() != ".csv":
        raise UserError(f"The name of {args.out} must end in .csv.")
    # It may be the class's own table, or an export that has been edited since.
    if args.out.exists():
        raise UserError(f"{args.out} exists. Remove it, or choose another name.")
    table = Desk(args.results).export(args.people_only)
    with atomic(args.out) as scratch:
        scratch.write_bytes(table)
    return 0
