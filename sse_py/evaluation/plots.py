"""The plots of RESULTS.md."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from sse_py.core.files import atomic
from sse_py.evaluation.intervals import CURVE_SHARES
from sse_py.evaluation.judged import Figures


def plot_bands(systems: dict[str, Figures], aspects: list[str], path: Path) -> None:
    """Each system's RMSE in each band of the ratings, with the band's size under it."""
    figure = Figure(figsize=(3.2 * len(aspects) + 1, 3.4), layout="constrained")
    panels = figure.subplots(1, len(aspects), sharey=True, squeeze=False)[0]
    width = 0.8 / len(systems)
    for panel, aspect in zip(panels, aspects, strict=True):
        for index, (name, figures) in enumerate(systems.items()):
            in_bands = figures[aspect]["bands"]
            places = np.arange(len(in_bands))
            errors = [band["rmse"] or 0 for band in in_bands.values()]
            panel.bar(places - 0.4 + (index + 0.5) * width, errors, width, label=name)
        panel.set_xticks(places, [f"{name}\nn={band['count']}" for name, band in in_bands.items()])
        panel.set_title(aspect, parse_math=False)
        panel.set_xlabel("rating")
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("RMSE")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right upper", frameon=False)
    _save(figure, path)


def plot_rejection(graders: Figures, path: Path) -> None:
    figure = Figure(figsize=(11, 4.2), layout="constrained")
    styles = {"exported": "k-", "lowest scores": "k--", "ensemble spread": "k:"}
    for panel, level in zip(figure.subplots(1, 2), ("responses", "speakers"), strict=True):
        for name, row in graders[level].items():
            width = 2 if name in styles else 1
            curve = row.get("curve", CURVE_SHARES * np.nan)
            panel.plot(CURVE_SHARES, curve, styles.get(name, "-"), linewidth=width, label=name)
        panel.set(title=level, xlabel="share handed to a person", ylabel="PCC")
        panel.spines[["top", "right"]].set_visible(False)
    panel.legend(frameon=False, fontsize="small", ncols=2)
    _save(figure, path)


def _save(figure: Figure, path: Path) -> None:
    with atomic(path) as scratch:
        figure.savefig(scratch, format="png", dpi=90)
