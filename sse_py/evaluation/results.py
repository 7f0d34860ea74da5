"""An evaluation's files: results.json, RESULTS.md with its plots, and index.html."""

from collections.abc import Sequence
from pathlib import Path

from sse_py.core.errors import UserError
from sse_py.core.files import read_user_text, write_file, write_json
from sse_py.core.rubric import Scale
from sse_py.evaluation.judged import Figures, Judged
from sse_py.evaluation.markdown import results_page
from sse_py.evaluation.page import write_page
from sse_py.evaluation.plots import plot_bands, plot_rejection

RESULTS_FORMAT = 1
FILES = ("results.json", "RESULTS.md", "index.html", "bands.png")


def check_results_folder(folder: Path) -> None:
    """Refuse a folder where an evaluation would replace files that are no evaluation's."""
    taken = [name for name in FILES if (folder / name).exists()]
    if taken and (
        taken[0] != "results.json" or '"main_aspect"' not in read_user_text(folder / taken[0])
    ):
        raise UserError(f"{folder} has a {taken[0]} that is no evaluation's. Name a new folder.")


def write_results(results: Figures, judged: Sequence[Judged], scale: Scale, folder: Path) -> None:
    """docs/evaluation.md describes the keys of `results`. `judged` is its first set."""
    write_json(
        folder / "results.json",
        {"format": RESULTS_FORMAT, "scale": [scale.low, scale.high], **results},
    )
    split = next(iter(results["recordings"]))
    systems = results.get("systems") or {"model": results}
    plot_bands({n: s[split] for n, s in systems.items()}, results["aspects"], folder / "bands.png")
    if "graders" in results:
        plot_rejection(results["graders"], folder / "rejection.png")
    write_page(results, judged, scale, folder / "index.html")
    write_file(folder / "RESULTS.md", results_page(results))
