"""An evaluation's files: results.json, RESULTS.md with its plots, and index.html."""

from collections.abc import Sequence
from pathlib import Path

from sse_py.core.files import write_json
from sse_py.evaluation.judged import Figures, Judged
from sse_py.evaluation.markdown import results_page
from sse_py.evaluation.page import write_page
from sse_py.evaluation.plots import plot_bands, plot_rejection

RESULTS_FORMAT = 1


def write_results(results: Figures, judged: Sequence[Judged], folder: Path) -> None:
    """docs/evaluation.md describes the keys of `results`. `judged` is its first set."""
    write_json(folder / "results.json", {"format": RESULTS_FORMAT, **results})
    split = next(iter(results["recordings"]))
    systems = results.get("systems") or {"model": results}
    plot_bands({n: s[split] for n, s in systems.items()}, results["aspects"], folder / "bands.png")
    if "graders" in results:
        plot_rejection(results["graders"], folder / "rejection.png")
    write_page(results, judged, folder / "index.html")
    (folder / "RESULTS.md").write_text(results_page(results), encoding="utf-8")
