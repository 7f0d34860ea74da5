"""The paper's Table 1 and Figure 2, from the scores of each system and seed."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from sse_py.core import metrics
from sse_py.core.files import write_json
from sse_py.core.rubric import Rubric, Scale
from sse_py.evaluation.judged import Figures
from sse_py.evaluation.markdown import table

PAPER_FORMAT = 1
PUBLISHED_ASPECTS = ("accuracy", "fluency", "prosody")
PUBLISHED = {
    "Anchor only": ("2.840 / 0.709", "2.987 / 0.670", "2.737 / 0.684"),
    "LSTM": ("1.158 / 0.667", "0.979 / 0.729", "0.985 / 0.726"),
    "M-SSL": ("1.033 / 0.745", "0.820 / 0.818", "0.840 / 0.811"),
    "M-SSL/WSL": ("1.010 / 0.759", "0.817 / 0.821", "0.835 / 0.815"),
    "M-iMSE": ("1.032 / 0.785", "0.936 / 0.819", "0.905 / 0.812"),
}
"""RMSE / PCC on SpeechOcean762, from Table 1 of Zhang, Wong, Lin and Chen."""
CORRECTED = ", corrected label"
SYSTEMS = [*PUBLISHED, f"Anchor only{CORRECTED}", f"M-iMSE{CORRECTED}"]
MIN_COUNT_TO_PLOT = 5


def measure(
    scores: np.ndarray, ratings: np.ndarray, aspects: Sequence[str], scale: Scale
) -> Figures:
    """One seed's figures, from [recordings, aspects] on `scale`. A missing rating is NaN."""
    found = {}
    for aspect, all_scores, all_ratings in zip(aspects, scores.T, ratings.T, strict=True):
        own, rated = (values[~np.isnan(all_ratings)] for values in (all_scores, all_ratings))
        points = metrics.whole_points(rated, scale) + scale.low
        found[aspect] = {
            "pcc": metrics.pcc(own, rated),
            "rmse": metrics.rmse(own, rated),
            "bands": {
                b: metrics.rmse(own[m], rated[m]) for b, m in metrics.bands(rated, scale).items()
            },
            "points": [
                (
                    float(point),
                    int(count),
                    metrics.rmse(own[points == point], rated[points == point]),
                )
                for point, count in zip(*np.unique(points, return_counts=True), strict=True)
            ],
        }
    return found


def write_reproduction(runs: Iterable[Figures], rubric: Rubric, folder: Path) -> None:
    """A run has a `set`, a `system`, a `seed`, and the `figures` of `measure`."""
    runs = sorted(runs, key=lambda run: (SYSTEMS.index(run["system"]), run["seed"]))
    sets: dict[str, dict[str, list[Figures]]] = {}
    for run in runs:
        sets.setdefault(run["set"], {}).setdefault(run["system"], []).append(run["figures"])
    write_json(folder / "paper.json", {"format": PAPER_FORMAT, "sets": sets})
    _plot(sets["test"], rubric.aspects, folder / "figure2.png")
    page = "\n\n".join(_page(sets, rubric))
    (folder / "RESULTS.md").write_text(page + "\n", encoding="utf-8")


def _page(sets: dict[str, dict[str, list[Figures]]], rubric: Rubric) -> Iterator[str]:
    test, main = sets["test"], rubric.main_aspect
    yield "# The paper's experiments"
    yield (
        f"Each cell is RMSE / PCC, as the mean of {len(test['LSTM'])} seeds, with the PCC's "
        "standard deviation over them."
    )
    yield "## Table 1"
    yield _agreement(test, rubric.aspects)
    yield "As published, on SpeechOcean762:"
    yield table(["", *PUBLISHED_ASPECTS], ([name, *cells] for name, cells in PUBLISHED.items()))
    yield "## Figure 2"
    yield "![The ratings' distribution, and RMSE at each rating](figure2.png)"
    yield f"RMSE of {main}, by the band of its rating:"
    bands = list(test["LSTM"][0][main]["bands"])
    rows = (
        [name, *(_mean(seed[main]["bands"][band] for seed in seeds) for band in bands)]
        for name, seeds in test.items()
    )
    yield table(["", *bands], rows)
    for name, systems in sets.items():
        if name != "test":
            yield f"## Shifted: {name}"
            yield _agreement(systems, rubric.aspects)


def _agreement(systems: dict[str, list[Figures]], aspects: Sequence[str]) -> str:
    def cell(seeds: list[Figures], aspect: str) -> str | None:
        rmses, pccs = ([seed[aspect][name] for seed in seeds] for name in ("rmse", "pcc"))
        if None in pccs:
            return None
        return f"{np.mean(rmses):.3f} / {np.mean(pccs):.3f} ± {np.std(pccs):.3f}"

    return table(["", *aspects], ([n, *(cell(s, a) for a in aspects)] for n, s in systems.items()))


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return float(np.mean(known)) if known else None


def _plot(systems: dict[str, list[Figures]], aspects: Sequence[str], path: Path) -> None:
    figure = Figure(figsize=(3.2 * len(aspects) + 2, 4.6), layout="constrained")
    tops, bottoms = figure.subplots(
        2, len(aspects), sharex=True, sharey="row", squeeze=False, height_ratios=[1, 3]
    )
    scorers = {name: seeds for name, seeds in systems.items() if not name.startswith("Anchor")}
    for top, bottom, aspect in zip(tops, bottoms, aspects, strict=True):
        for (name, seeds), marker in zip(scorers.items(), "osv^D", strict=False):
            means = np.mean([seed[aspect]["points"] for seed in seeds], axis=0).reshape(-1, 3)
            points, counts, errors = means.T
            shown = counts >= MIN_COUNT_TO_PLOT
            bottom.plot(points[shown], errors[shown], marker=marker, markersize=4, label=name)
        top.bar(points, counts, color="0.6")
        top.set_title(aspect, parse_math=False)
        bottom.set_xlabel("rating")
        for panel in (top, bottom):
            panel.spines[["top", "right"]].set_visible(False)
    tops[0].set_ylabel("recordings")
    bottoms[0].set_ylabel("RMSE")
    figure.legend(*bottom.get_legend_handles_labels(), loc="outside right center", frameon=False)
    figure.savefig(path, dpi=90)
