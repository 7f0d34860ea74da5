"""results.json as the tables of RESULTS.md."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sse_py.evaluation.judged import Figures

HEADINGS = {
    "pcc": "PCC", "rmse": "RMSE", "mse": "MSE", "qwk": "QWK", "pcc_at_10": "PCC at 10% rejection",
    "auc": "AUC", "auc_rr": "AUC_RR", "review": "share for review", "width": "mean width",
    "held_out": "AUC_RR on held-out speakers", "pcc_change": "change of PCC",
    "mean_change": "change of the mean", "pcc_of_accepted": "PCC without the refused", "f1": "F1",
    "unfamiliar": "share unfamiliar", "moved": "moved far",
    "moved_unseen": "moved far, and not for review",
}  # fmt: skip
AGREEMENT = ("pcc", "rmse", "qwk", "exact", "adjacent")
BANDS_PLOT = "![RMSE by band](bands.png)"

RATED_LEVELS = ("word", "phone", "word_of_corpus", "phone_of_corpus", "word_stress")


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    lines = [[_cell(value) for value in row] for row in [header, *rows]]
    lines.insert(1, ["---"] * len(header))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def results_page(results: Figures) -> str:
    """The first set is reported in full, and the others by their agreement alone.

    Where a measure was taken both through `Scorer` and from the recipe's features, only the first
    is shown.
    """
    first, *others = results["recordings"]
    figures = results.get("scorer", results)[first]
    main = figures[results["main_aspect"]]
    parts = [
        "# Results",
        *_agreement(results, first, figures),
        *_raters(figures),
        *_breakdown(results, main),
        *_uncertainty(main),
        *hearing_tables(results.get("hearing", {})),
        *_shifts(results),
        *_mixture(results),
        *_systems(results, first),
        *_graders(results),
        *_prompt_check(results),
        *(part for split in others for part in _agreement(results, split, results[split])),
        *_bookkeeping(results),
    ]
    return "\n\n".join(parts) + "\n"


def hearing_tables(found: Figures) -> Iterator[str]:
    def shares(corner: str, columns: Sequence[str]) -> str:
        tried = {name: own for name, own in found.items() if own.get(columns[0], {}).get("count")}
        rows = ([name, *(_share(own[c]) for c in columns)] for name, own in tried.items())
        return table([corner, *(column.replace("_", " ") for column in columns)], rows)

    if not found:
        return
    sets = {name: own for name, own in found.items() if "alternatives" in own}
    yield "## Hearing what was said"
    yield (
        "From audio and text. Brackets hold the number of trials. First the error is in the "
        "speech: a well-said word's sound gives way to the speaker's own rival, or to the same one."
    )
    yield shares("Flagged", ["moved_same", "moved_vowel", "moved_consonant", "moved_heard"])
    if len(sets) < len(found):
        yield "Real words alone, against their own prompts and those of the others:"
        yield shares("Drills", ["right_word", "near_flagged", "right_flagged"])
    yield "With a well-said word's prompt changed to a word one sound away, which is easier:"
    yield shares(
        "Flagged", ["false_flags", "vowel", "consonant", "added", "dropped", "near_misses"]
    )
    yield shares("Right", ["heard", "heard_text", "heard_homophone", "choices"])
    yield shares("Stress moved", ["stress", "stress_false_flags"])
    yield "The stated probability of an alternative, and the share of such that are true:"
    bets = {name: own["alternatives"].items() for name, own in sets.items() if name.isalpha()}
    rows = ([name, stated, _share(true)] for name, own in bets.items() for stated, true in own)
    yield table(["", "stated", "true"], rows)
    if raters := sets.get("learners", {}).get("raters"):
        yield "Against the raters, with the true prompts. Stress is of words of several syllables."
        yield "Rows that end in of_corpus are scored with the corpus's own phones, as in papers."
        levels = {name: raters[name] for name in RATED_LEVELS if name in raters}
        yield _figures("", levels, ["count", "pcc", "rmse", "bias"])
        phones = {
            "phones shown as wrong, and rated": raters["marked_phones"],
            "phones scored under 0.9, and rated": raters["low_phones"],
        }
        marked = {**flatten(phones), "stress shown as wrong": raters["marked_stress"]}
        yield _figures("", marked, ["count", "precision", "recall", "f1"])


def _share(figures: Figures) -> str:
    return f"{_cell(figures['share'])} ({figures['count']})"


def _with_intervals(aspects: Figures) -> str:
    rows = {
        name: {column: _with_interval(figures, column) for column in AGREEMENT}
        for name, figures in aspects.items()
    }
    return _figures("", rows, AGREEMENT)


def _agreement(results: Figures, split: str, figures: Figures) -> Iterator[str]:
    counts, own = results["recordings"][split], results.get("scorer", {})
    if split in own:
        how = (
            f"{own['scored']} recordings were scored from audio and text, as `sse score` does it. "
            f"Of them, {own['refused']} were refused and count with the lowest score. "
            f"{own['unscored']} more got no score."
        )
    else:
        source = " from the recipe's features" * bool(own)
        how = (
            f"{counts['scored']} recordings were scored{source}, and {counts['skipped']} left out."
        )
    yield f"## The {split} set"
    yield (
        f"{how} Brackets hold 95% intervals from resampling speakers. QWK, exact and adjacent "
        "agreement are on whole points."
    )
    yield _with_intervals(figures)


def _raters(figures: Figures) -> Iterator[str]:
    if raters := {name: own["raters"] for name, own in figures.items() if own.get("raters")}:
        yield "One rater against the median of the others:"
        yield _figures("", raters, AGREEMENT)


def _systems(results: Figures, split: str) -> Iterator[str]:
    systems = {name: system[split] for name, system in results.get("systems", {}).items()}
    if systems:
        main, exported = results["main_aspect"], results["exported"]
        # A baseline is so near the exported model that only the same features compare them.
        if not systems.keys() - {"anchor", exported}:
            del systems[exported]
        columns = [name for name in results[split] if any(name in own for own in systems.values())]
        yield "## The anchor and any baselines"
        yield (
            "PCC / RMSE, from the recipe's features, with the corpus's own phones. The exported "
            f"model is `{exported}`."
        )
        rows = ([name, *(_pair(own.get(c)) for c in columns)] for name, own in systems.items())
        yield table(["", *columns], rows)
        yield f"The same for {_cell(main)}, within each band of the rating:"
        rows = ([name, *map(_pair, own[main]["bands"].values())] for name, own in systems.items())
        yield table(["", *results[split][main]["bands"]], rows)
        yield BANDS_PLOT


def _breakdown(results: Figures, main: Figures) -> Iterator[str]:
    yield "## Bands and groups"
    if "systems" not in results:
        yield BANDS_PLOT
    yield f"For {_cell(results['main_aspect'])}. Bias is the mean of the score less the rating."
    rows = flatten({"rating": main["bands"], **main["groups"]})
    yield _figures("", rows, ["count", "pcc", "rmse", "bias"])


def _uncertainty(main: Figures) -> Iterator[str]:
    if found := main.get("uncertainty"):
        rows = {"all": found, **flatten({"score": found["predicted_bands"], **found["groups"]})}
        yield "## The 90% interval"
        yield _figures("", rows, ["count", "coverage", "width", "review"])
        yield (
            f"Rejecting by std has AUC_RR {_cell(found['auc_rr'])}, and rejecting the lowest "
            f"scores has {_cell(found['auc_rr_of_lowest_scores'])}."
        )


def _graders(results: Figures) -> Iterator[str]:
    if graders := results.get("graders"):
        columns, chosen = ["pcc_at_10", "auc", "auc_rr"], graders["held_out_auc_rr"]
        yield "## Graders"
        yield (
            "Held-out speakers chose the grader, with nothing of the test set. `exported` is "
            f"the scorer's own score, with the doubt of `{graders['chosen']}`."
        )
        if mixture := results.get("shifts", {}).get("mixture"):
            corner, rows, shown = "AUC_RR", mixture["auc_rr"], ["familiar", "mixture"]
            yield "From audio and text, where `exported` is widened if the sound is new:"
        else:
            corner, rows, shown = "Responses", graders["responses"], columns
            yield "From the recipe's features:"
        rows = {name: {**row, "held_out": chosen.get(name)} for name, row in rows.items()}
        yield _figures(corner, rows, [*shown, "held_out"])
        yield "Speakers' grades and the curves are from the recipe's features."
        yield _figures("Speakers", graders["speakers"], ["pcc", "mse", *columns])
        yield f"The speakers' 90% interval covers {_cell(graders['speaker_coverage'])}."
        yield "![Rejection curves](rejection.png)"


def _prompt_check(results: Figures) -> Iterator[str]:
    if check := results.get("prompt_check"):
        yield "## The prompt check"
        rows = [
            ["paired with another prompt", check["other_prompts_refused"]],
            ["true readings rated in the upper half of the scale", check["fair_readings_refused"]],
        ]
        yield table(["Test recordings", "Share refused"], rows)


def _shifts(results: Figures) -> Iterator[str]:
    if shifts := results.get("shifts"):
        changes = ["pcc_change", "mean_change", "unscored", "refused", "pcc_of_accepted"]
        yield "## Shifted test sets"
        yield (
            f"These are made from the test set, for {_cell(results['main_aspect'])}. The first two "
            "tables go from audio and text, and a refused reading counts with the lowest score."
        )
        yield _figures("Channel", shifts["channels"], ["count", "pcc", "rmse", *changes])
        rubric = {"1 to 5, with 5% mismatched prompts": shifts["five_points"]}
        yield _figures("Rubric", rubric, ["count", "pcc", "rmse", "bias"])
        if shifts["ages"]:
            yield "One network, trained on the first age and tested on the second:"
            yield _figures("", flatten(shifts["ages"]), ["count", "pcc", "rmse", "bias"])


def _mixture(results: Figures) -> Iterator[str]:
    if mixture := results.get("shifts", {}).get("mixture"):
        shares = ["coverage", "unfamiliar", "review", "moved", "moved_unseen"]
        yield "## Familiar and unfamiliar speech"
        yield (
            "Each test recording is scored from audio and text twice: as it is, and in one "
            "unfamiliar way. A far move is over 15% of the scale, and a refusal counts as the "
            "lowest score. PCC, coverage and AUC_RR leave out what the model did not score."
        )
        yield _figures("", mixture["parts"], ["count", "unscored", "pcc", *shares])


def _bookkeeping(results: Figures) -> Iterator[str]:
    if results["skipped"]:
        header = ["id", "split", "step", "cause"]
        yield "## Left out"
        yield table(header, ([row[column] for column in header] for row in results["skipped"]))
    if "times" in results:
        times = [[row["stage"], row["step"], round(row["seconds"])] for row in results["times"]]
        yield "## Time"
        yield table(["Stage", "Step", "Seconds"], [*times, ["", "all", sum(t[2] for t in times)]])


def _figures(corner: str, rows: Figures, columns: Sequence[str]) -> str:
    header = [corner, *(HEADINGS.get(column, column) for column in columns)]
    return table(header, ([name, *map(row.get, columns)] for name, row in rows.items()))


def flatten(groups: Figures) -> Figures:
    return {f"{column} {name}": row for column, own in groups.items() for name, row in own.items()}


def _with_interval(figures: Figures, name: str) -> str:
    ends = figures.get("ci95", {}).get(name)
    return _cell(figures.get(name)) + (f" ({ends[0]:.2f} to {ends[1]:.2f})" if ends else "")


def _pair(figures: Figures | None) -> str:
    return f"{_cell(figures['pcc'])} / {_cell(figures['rmse'])}" if figures else "–"


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    text = "–" if value is None else " ".join(str(value).split())
    return re.sub(r"([|<>\[\]*`\\])", r"\\\1", text)
