"""results.json as the tables of RESULTS.md."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from sse_py.evaluation.agreement import Figures


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    lines = [[_cell(value) for value in row] for row in [header, *rows]]
    lines.insert(1, ["---"] * len(header))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def results_page(results: Figures) -> str:
    systems, main = results["systems"], results["main_aspect"]
    parts = ["# Results"]
    for split, counts in results["recordings"].items():
        columns = list(results[split])
        rows = [[name, *(_pair(s[split].get(c)) for c in columns)] for name, s in systems.items()]
        parts += [
            f"## The {split} set",
            f"PCC / RMSE, on the {counts['scored']} recordings scored. {counts['skipped']} were "
            f"left out. The exported model is `{results['exported']}`.",
            table(["System", *columns], rows),
        ]
        if split == "test":
            in_bands = {name: system[split][main]["bands"] for name, system in systems.items()}
            names = [
                f"{name} (n={b['count']})" for name, b in results[split][main]["bands"].items()
            ]
            rows = [[name, *(b["rmse"] for b in own.values())] for name, own in in_bands.items()]
            parts += [
                f"RMSE of {_cell(main)}, by the band of the rating:",
                table(["System", *names], rows),
                "![RMSE by band](bands.png)",
            ]
    if results["skipped"]:
        header = ["id", "split", "step", "cause"]
        parts += [
            "## Left out",
            table(header, ([r[c] for c in header] for r in results["skipped"])),
        ]
    times = [[row["stage"], row["step"], round(row["seconds"])] for row in results["times"]]
    total = ["", "all", sum(row[2] for row in times)]
    parts += ["## Time", table(["Stage", "Step", "Seconds"], [*times, total])]
    return "\n\n".join(parts) + "\n"


def _pair(figures: Figures | None) -> str:
    return f"{_cell(figures['pcc'])} / {_cell(figures['rmse'])}" if figures else "–"


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return (
        "–" if value is None else re.sub(r"([|<>\[\]*`\\])", r"\\\1", " ".join(str(value).split()))
    )
