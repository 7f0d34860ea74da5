"""An evaluation's files: results.json, and RESULTS.md with its plots."""

from pathlib import Path

from sse_py.core.errors import UserError
from sse_py.core.files import read_user_text, write_file, write_json
from sse_py.evaluation.judged import Figures
from sse_py.evaluation.markdown import results_page
from sse_py.evaluation.page import PAGE
from sse_py.evaluation.plots import plot_bands, plot_rejection

RESULTS_FORMAT = 1
FILES = ("results.json", "RESULTS.md", PAGE, "bands.png")


def check_results_folder(folder: Path) -> None:
    """Refuse a folder where an evaluation would replace files that are no evaluation's."""
    taken = [name for name in FILES if (folder / name).exists()]
    if taken and (
        taken[0] != "results.json" or '"main_aspect"' not in read_user_text(folder / taken[0])
    ):
        raise UserError(f"{folder} has a {taken[0]} that is no evaluation's. Name a new folder.")


def write_results(results: Figures, folder: Path) -> None:
    """All but the page. docs/evaluation.md describes the keys of `results`."""
    write_json(folder / "results.json", {"format": RESULTS_FORMAT, **results})
    split = next(iter(results["recordings"]))
    systems = results.get("systems") or {"model": results}
    plot_bands({n: s[split] for n, s in systems.items()}, results["aspects"], folder / "bands.png")
    if "graders" in results:
        plot_rejection(results["graders"], folder / "rejection.png")
    write_file(folder / "RESULTS.md", results_page(results))
