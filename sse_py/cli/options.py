"""What the commands share."""

import os
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from sse_py.core.errors import UserError

if TYPE_CHECKING:
    from sse_py.assess.scorer import Scorer


def load_scorer(args: Namespace) -> "Scorer":
    # Imported late, so that a wrong call is refused before torch loads.
    from sse_py.assess.scorer import Scorer

    return Scorer.load(
        args.model,
        encoder=args.encoder,
        lexicon=args.lexicon,
        review_rate=args.review_rate,
        device=args.device,
    )


def refuse_to_overwrite(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    taken = {os.path.realpath(path) for path in inputs if path and "\0" not in str(path)}
    for output in filter(None, outputs):
        if os.path.realpath(output) in taken:
            raise UserError(f"{output} is also an input or another output. Choose another name.")
        taken.add(os.path.realpath(output))
