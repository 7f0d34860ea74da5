"""`sse download`."""

import shutil
from argparse import Namespace
from pathlib import Path

from sse_py.core.errors import UserError
from sse_py.encoders.hub import locate
from sse_py.model.folder import ModelInfo
from sse_py.model.location import SHIPPED_MODEL


def run(args: Namespace) -> int:
    """Print each encoder's folder, as --encoder takes it."""
    encoders = ModelInfo.read(args.model or SHIPPED_MODEL).downloads
    for config in encoders:
        folder = locate(config).with_weights()
        if args.to:
            target = args.to if len(encoders) == 1 else args.to / Path(config.name).name
            if target.exists() and any(target.iterdir()):
                raise UserError(f"{target} is not empty. Name a new folder.")
            folder = shutil.copytree(folder, target, dirs_exist_ok=True)
        print(folder)
    return 0
