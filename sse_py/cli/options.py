"""What the commands share."""

from argparse import Namespace
from typing import TYPE_CHECKING

from sse_py.core.files import writing

if TYPE_CHECKING:
    from sse_py.assess.scorer import Scorer


def load_scorer(args: Namespace) -> Scorer:
    # Imported late, so that a wrong call is refused before the model's libraries load.
    from sse_py.assess.scorer import Scorer

    return Scorer.load(
        args.model,
        encoder=args.encoder,
        lexicon=args.lexicon,
        review_rate=args.review_rate,
        device=args.device,
    )


def show(text: str) -> None:
    with writing("standard output"):
        print(text, flush=True)
