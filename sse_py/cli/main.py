"""The options of `sse`. A command's module loads only when it runs, so --help is quick."""

import argparse
import importlib
import io
import logging
import os
import sys
from collections.abc import Callable
from pathlib import Path

from sse_py import __version__
from sse_py.core import DEFAULT_REVIEW_RATE
from sse_py.core.errors import UserError, cause_of

WRONG_CALL, INTERRUPTED = 2, 130


def main() -> None:
    # Windows gives redirected output a code page that has no IPA.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    args = build_parser().parse_args()
    logging.basicConfig(format="sse: %(message)s")
    logging.getLogger("sse_py").setLevel(logging.INFO)
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    try:
        sys.exit(importlib.import_module(f"sse_py.cli.{args.command}").run(args))
    except (UserError, OSError) as error:
        print(f"sse: error: {cause_of(error)}", file=sys.stderr)
        sys.exit(WRONG_CALL)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("sse", description="Score learners' spoken English.")
    parser.add_argument("--version", action="version", version=f"sse {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    score = command("score", "score one recording, or a folder or a table of them")
    source = score.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "audio", nargs="?", metavar="AUDIO", help="any audio that FFmpeg reads, or a folder"
    )
    _add_path(source, "--table", "FILE", "a spreadsheet with the columns audio and text")
    text = score.add_mutually_exclusive_group()
    text.add_argument("--text", help="the prompt that was read; without it, speech is transcribed")
    _add_path(text, "--text-file", "FILE", "the same, from a plain text file")
    score.add_argument("--phones", help="its pronunciation, such as 'W IY | K AO L'")
    score.add_argument("--choices", help="say which of these was said, such as 'ship|sheep'")
    score.add_argument("--timed", metavar="SECONDS", help="score a timed reading, such as of 60")
    score.add_argument("--json", action="store_true", help="print JSON")
    _add_path(score, "--out", "FILE", "write .jsonl or .csv; a table goes to stdout without it")
    _add_path(score, "--by-speaker", "FILE", "also grade a table's speakers, to .jsonl or .csv")
    _add_path(score, "--textgrid", "DIR", "write DIR/ID.TextGrid for each recording")
    _add_path(score, "--ctm", "FILE", "write every word's times as CTM")
    _add_scorer_options(score)

    evaluate = command("evaluate", "compare a model with a table's ratings")
    _add_path(evaluate, "--table", "FILE", "recordings, prompts and ratings", required=True)
    _add_path(evaluate, "--out", "DIR", "where the results go", required=True)
    evaluate.add_argument("--scale", metavar="LOW,HIGH", help="the table's; default: the model's")
    evaluate.add_argument("--aspects", metavar="A,B", help="default: all that both have")
    _add_scorer_options(evaluate)

    report = command("report", "write a class's results as web pages that need no network")
    _add_results(report)
    _add_path(report, "--out", "DIR", "a new folder, or an earlier report's", required=True)

    serve = command("serve", "serve the HTTP API, a page for learners, a class and the review desk")
    serve.add_argument(
        "--host", default="127.0.0.1", help="beyond loopback, set SSE_TOKEN; default: %(default)s"
    )
    serve.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    serve.add_argument(
        "--class", dest="class_folder", type=Path, metavar="DIR",
        help="a teacher's pages, with everything kept in this folder",
    )  # fmt: skip
    serve.add_argument(
        "--allow-origin", action="append", metavar="ORIGIN",
        help="let this site's pages call /v1/score, as in https://app.example.org; may be repeated",
    )  # fmt: skip
    _add_path(serve, "--review", "RESULTS.jsonl", "open these results at the review desk")
    serve.add_argument(
        "--workers", type=_at_least(1), default=2, metavar="N",
        help="recordings scored at once; default: %(default)s",
    )  # fmt: skip
    serve.add_argument(
        "--queue", type=_at_least(0), default=32, metavar="N",
        help="recordings that may wait; default: %(default)s",
    )  # fmt: skip
    _add_path(serve, "--cert", "FILE", "a certificate, to serve HTTPS")
    _add_path(serve, "--key", "FILE", "its private key")
    _add_scorer_options(serve)

    export = command("export", "write the final scores, the model's or a reviewer's, as a table")
    _add_results(export)
    _add_path(export, "--out", "FILE", "a new .csv file", required=True)
    export.add_argument("--people-only", action="store_true", help="leave the model's scores blank")

    download = command("download", "fetch the model's encoder now, to work offline later")
    _add_path(download, "--model", "DIR", "a model folder; default: the shipped model")
    _add_path(download, "--to", "DIR", "also copy it to this folder, for --encoder elsewhere")
    return parser


def _share(text: str) -> float:
    share = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    if not 0 <= share <= 1:
        raise argparse.ArgumentTypeError("give a share such as 0.1 or 10%")
    return share


def _at_least(lowest: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if int(text) < lowest:
            raise argparse.ArgumentTypeError(f"give {lowest} or more")
        return int(text)

    return number


def _add_results(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("results", type=Path, metavar="RESULTS.jsonl", help="from sse score --out")


def _add_path(
    parser: argparse._ActionsContainer, name: str, kind: str, summary: str, required: bool = False
) -> None:
    parser.add_argument(name, type=Path, metavar=kind, help=summary, required=required)


def _add_scorer_options(parser: argparse.ArgumentParser) -> None:
    _add_path(parser, "--model", "DIR", "a model folder; default: the shipped model")
    _add_path(parser, "--lexicon", "FILE", "your own pronunciations: lines of WORD PH PH ...")
    parser.add_argument(
        "--encoder", action="append", metavar="DIR", help="a copy of the encoder, from sse download"
    )
    parser.add_argument(
        "--review-rate",
        type=_share,
        default=DEFAULT_REVIEW_RATE,
        metavar="SHARE",
        help="the share of typical speech that is flagged for a person; default: %(default)s",
    )
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu", help="for the encoder")
