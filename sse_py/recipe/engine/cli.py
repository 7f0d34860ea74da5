"""What the recipe's commands share: options, logging and the way that they fail."""

import argparse
import logging
import sys
from collections.abc import Callable
from pathlib import Path

from sse_py.core.errors import UserError, cause_of

log = logging.getLogger(__name__)


def add_config_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--config", type=Path, metavar="FILE", help="options, as TOML or JSON")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="override one option, such as tdnn.epochs=2; may be repeated",
    )


def start_logging(name: str, path: Path | None = None) -> None:
    handlers: list[logging.Handler] = [logging.StreamHandler()]
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        handlers.append(logging.FileHandler(path, encoding="utf-8"))
    layout = f"%(asctime)s {name}: %(message)s"
    logging.basicConfig(format=layout, datefmt="%F %T", handlers=handlers, force=True)
    logging.getLogger("sse_py").setLevel(logging.INFO)


def exit_after(command: Callable[[], None]) -> None:
    try:
        command()
    except (UserError, OSError) as error:
        log.error("error: %s", cause_of(error))
        sys.exit(1)
    except KeyboardInterrupt:
        log.error("interrupted; the same command resumes the work")
        sys.exit(130)
    except Exception:
        log.exception("an internal error; please report it with this log")
        sys.exit(1)
