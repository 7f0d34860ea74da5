"""Accuracy through the installed `sse score`, with prompts as plain text.

usage: python -m tests.benchmarks.command WORK {prompted,omissions,other,withheld} [EVERY]

WORK is a work folder of egs/speechocean762. With EVERY, it takes one test recording in so many.
"""

import csv
import json
import subprocess
import sys
from pathlib import Path

import numpy as np

from sse_py.assess.assessment import Assessment
from sse_py.core.metrics import pcc, rmse
from sse_py.core.rubric import Rubric, Scale
from sse_py.experiments.shifts import Outcome
from sse_py.tables.utterance import read_utterances

SSE = Path(sys.executable).with_name("sse")


def score(utterances, texts, table):
    with table.open("w", newline="") as stream:
        rows = ([u.audio, text] for u, text in zip(utterances, texts, strict=True))
        csv.writer(stream).writerows([["audio", "text"], *rows])
    subprocess.run([SSE, "score", "--table", table, "--out", table.with_suffix(".jsonl")])
    return [json.loads(line) for line in table.with_suffix(".jsonl").read_text().splitlines()]


def prompt_words(result):
    return [word for word in result["words"] if word["error"] not in ("inserted", "repeated")]


def precision_recall(pairs):
    found, true = np.array(pairs).T
    return {"precision": true[found].mean(), "recall": found[true].mean(), "true": int(true.sum())}


def statuses(results):
    names = [result["status"] for result in results]
    return {name: names.count(name) / len(names) for name in sorted(set(names))}


def agreement(utterances, results):
    """A refused reading counts with the lowest score, also where it goes to review without one."""
    rubric = Rubric(aspects=list(utterances[0].ratings), scale=Scale(low=0, high=10))
    outcomes = [Outcome.of(Assessment(**result), rubric).model_dump() for result in results]
    scored = [(u, r["scores"]) for u, r in zip(utterances, outcomes, strict=True) if r["scores"]]
    figures = {"recordings": len(results), "statuses": statuses(results)}
    for aspect in utterances[0].ratings:
        rows = [
            [u.ratings[aspect], *(s[aspect][k] for k in ("value", "low", "high"))]
            for u, s in scored
        ]
        ratings, values, lows, highs = np.array(rows).T
        covered = np.mean((lows <= ratings) & (ratings <= highs))
        figures[aspect] = {
            "pcc": pcc(values, ratings),
            "rmse": rmse(values, ratings),
            "coverage": covered,
        }
    return figures


def prompted(utterances, table):
    results = score(utterances, [u.text for u in utterances], table)
    pairs = [
        (found["error"] == "mispronounced", word.accuracy < 7)
        for u, result in zip(utterances, results, strict=True)
        for word, found in zip(u.words, prompt_words(result), strict=False)
    ]
    refused = [any(reason["code"] == "off_prompt" for reason in r["reasons"]) for r in results]
    graded = [index for index, result in enumerate(results) if result["completeness"]]
    return agreement(utterances, results) | {
        "not refused": agreement(*([both[i] for i in graded] for both in (utterances, results))),
        "mispronounced words": precision_recall(pairs),
        "refused": sum(refused),
    }


def omissions(utterances, table):
    """Each prompt gains one running word of the test prompts, unlike its neighbours, anywhere."""
    rng, texts, planted = np.random.default_rng(0), [], []
    running = [word.text for utterance in utterances for word in utterance.words]
    for utterance in utterances:
        words = [word.text for word in utterance.words]
        place = int(rng.integers(len(words) + 1))
        while (extra := running[rng.integers(len(running))]) in words[
            max(place - 1, 0) : place + 1
        ]:
            pass
        texts.append(" ".join([*words[:place], extra, *words[place:]]))
        planted.append(place)
    pairs, among_graded = [], []
    for text, place, result in zip(texts, planted, score(utterances, texts, table), strict=True):
        errors = [word["error"] for word in prompt_words(result)] or ["none"] * len(text.split())
        own = [(error == "omitted", index == place) for index, error in enumerate(errors)]
        pairs += own
        among_graded += [(found and bool(result["completeness"]), true) for found, true in own]
    return {
        "a refused reading finds none": precision_recall(among_graded),
        "a refused reading omits every word": precision_recall(pairs),
    }


def other(utterances, table):
    rng, prompts = np.random.default_rng(0), sorted({u.text for u in utterances})
    texts = [str(rng.choice([text for text in prompts if text != u.text])) for u in utterances]
    return {"recordings": len(texts), "statuses": statuses(score(utterances, texts, table))}


def withheld(utterances, table):
    return agreement(utterances, score(utterances, [""] * len(utterances), table))


if __name__ == "__main__":
    work, name, every = Path(sys.argv[1]), sys.argv[2], int([*sys.argv, 1][3])
    test = list(read_utterances(work / "data" / "learners", ["test"]))[::every]
    measure = {f.__name__: f for f in (prompted, omissions, other, withheld)}[name]
    print(json.dumps(measure(test, work / f"benchmark-{name}.csv"), indent=1))
