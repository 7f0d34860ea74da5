"""An evaluation as one web page, with its charts inside it."""

import base64
import io
import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sse_py.core.files import write_file
from sse_py.core.metrics import band_edges, rmse
from sse_py.core.rubric import Scale
from sse_py.evaluation.intervals import CURVE_SHARES, rejection_figures
from sse_py.evaluation.judged import Figures, Judged, doubts, scores_and_ratings
from sse_py.evaluation.markdown import HEADINGS, flatten
from sse_py.report.pages import STATIC, render_page

PAGE = "index.html"
BLUE, PALE, ORANGE, GREY = "#1a5fb4", "#86b1e8", "#b8480b", "#566372"
MAX_CALIBRATION_BINS, MIN_IN_A_BIN = 10, 10
_FOLDERS = re.compile(r"(?<![^\s'\"(])(/|[A-Za-z]:\\|\\\\).*[/\\]")


def write_page(results: Figures, judged: Sequence[Judged], path: Path) -> None:
    """`judged` is the first set of `results`."""
    split, aspect = next(iter(results["recordings"])), results["main_aspect"]
    main, scale = results[split][aspect], Scale(low=results["scale"][0], high=results["scale"][1])
    rated = [item for item in judged if aspect in item.utterance.ratings]
    scores, ratings = scores_and_ratings(rated, aspect)
    stds = doubts(rated, aspect)
    stated = np.isfinite(stds)
    spans = _band_spans(scale)
    bands = dict(zip(spans, main["bands"].values(), strict=True))
    drawings: dict[str, Callable[[Axes], None]] = {
        "scatter": lambda axes: _scatter(axes, scores, ratings),
        "bands": lambda axes: _bands(axes, bands),
        "rejection": lambda axes: _rejection(axes, scores, ratings, stds),
    }
    if stated.any():
        drawings["calibration"] = lambda axes: _calibration(
            axes, scores[stated], ratings[stated], stds[stated]
        )
    intervals = flatten(main.get("uncertainty", {}).get("groups", {}))
    groups = flatten({**main["groups"], "rating": bands})
    page = render_page(
        "evaluation.html",
        style=Markup((STATIC / "style.css").read_text(encoding="utf-8")),
        headings={name: text[0].upper() + text[1:] for name, text in HEADINGS.items()},
        split=split,
        aspect=aspect,
        main=main,
        scale=scale,
        bands=spans,
        unrated=len(judged) - len(rated),
        left_out=_by_cause(row for row in results["skipped"] if row["split"] == split),
        counts=results["recordings"][split],
        refused=[_FOLDERS.sub("", item.utterance.id) for item in rated if item.is_refused],
        agreement=results[split],
        other_sets={
            name: (counts, results[name])
            for name, counts in results["recordings"].items()
            if name != split
        },
        charts={name: _chart(draw) for name, draw in drawings.items() if rated},
        groups={name: row | intervals.get(name, {}) for name, row in groups.items()},
        channels=results.get("shifts", {}).get("channels"),
    )
    write_file(path, page)


def _band_spans(scale: Scale) -> list[str]:
    edges = itertools.pairwise([scale.low, *band_edges(scale), scale.high])
    return [f"{'over ' * (low > scale.low)}{low:g} to {high:g}" for low, high in edges]


def _by_cause(skipped: Iterable[Figures]) -> dict[str, list[str]]:
    """The page may be shared, so it names no folder."""
    names = defaultdict(list)
    for row in skipped:
        names[_FOLDERS.sub("", row["cause"])].append(_FOLDERS.sub("", row["id"]))
    return dict(sorted(names.items(), key=lambda pair: -len(pair[1])))


def _chart(draw: Callable[[Axes], None]) -> str:
    figure, stored = Figure(figsize=(5.6, 3.9), layout="constrained"), io.BytesIO()
    axes = figure.subplots()
    axes.spines[["top", "right"]].set_visible(False)
    draw(axes)
    figure.savefig(stored, format="png", dpi=160)
    return f"data:image/png;base64,{base64.b64encode(stored.getvalue()).decode()}"


def _scatter(axes: Axes, scores: np.ndarray, ratings: np.ndarray) -> None:
    opacity = float(np.clip(8 / len(scores) ** 0.5, 0.05, 0.8))
    axes.scatter(ratings, scores, s=16, color=BLUE, alpha=opacity, linewidths=0)
    axes.axline((ratings.mean(), ratings.mean()), slope=1, color=GREY, linestyle="--", linewidth=1)
    axes.set(xlabel="rating", ylabel="score")


def _bands(axes: Axes, bands: Figures) -> None:
    places = np.arange(len(bands))
    for shift, name, colour, hatch in ((-0.2, "rmse", BLUE, ""), (0.2, "bias", PALE, "//")):
        heights = [np.nan if band[name] is None else band[name] for band in bands.values()]
        label = HEADINGS.get(name, name)
        bars = axes.bar(places + shift, heights, 0.38, color=colour, hatch=hatch, label=label)
        axes.bar_label(bars, fmt="%.2f", fontsize="small", padding=2)
    axes.set_xticks(places, [f"{name}\nn={band['count']}" for name, band in bands.items()])
    axes.axhline(0, color=GREY, linewidth=1)
    axes.set(xlabel="rating", xlim=(-0.6, len(bands) - 0.4))
    axes.margins(y=0.1)
    axes.legend(frameon=False)


def _rejection(axes: Axes, scores: np.ndarray, ratings: np.ndarray, stds: np.ndarray) -> None:
    orders = {
        "the true error (the best possible)": (np.abs(scores - ratings), GREY, ":"),
        "the model's doubt": (stds, BLUE, "-"),
        "the lowest scores": (-scores, ORANGE, "--"),
    }
    for name, (doubt, colour, style) in orders.items():
        curve = rejection_figures(scores, ratings, doubt).get("curve", CURVE_SHARES * np.nan)
        axes.plot(CURVE_SHARES, curve, style, color=colour, label=f"by {name}")
    axes.set(xlabel="share handed to a person", ylabel="PCC")
    axes.legend(frameon=False, loc="lower right")


def _calibration(axes: Axes, scores: np.ndarray, ratings: np.ndarray, stds: np.ndarray) -> None:
    count = int(np.clip(len(stds) // MIN_IN_A_BIN, 1, MAX_CALIBRATION_BINS))
    bins = np.array_split(np.argsort(stds), count)
    stated = [np.sqrt(np.mean(stds[own] ** 2)) for own in bins]
    axes.plot(stated, np.array([rmse(scores[own], ratings[own]) for own in bins]), "o-", color=BLUE)
    axes.axline((0, 0), slope=1, color=GREY, linestyle="--", linewidth=1)
    axes.set(xlabel="stated standard deviation", ylabel="RMSE")
