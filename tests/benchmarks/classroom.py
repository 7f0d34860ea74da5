"""Other talk, other voices and timed readings, in scenes that are spliced from real speech.

usage: python -m tests.benchmarks.classroom [--model DIR] [--part train] [--count N] SPEECHOCEAN762

It takes the test speakers, unless `--part` names the others, which are for choosing settings.
"""

import argparse
import json
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np

from sse_py import Scorer
from sse_py.assess import reasons
from sse_py.core.config import CorpusConfig
from sse_py.core.files import seed_of
from sse_py.core.threads import side_by_side
from sse_py.corpus.speechocean762 import import_speechocean762
from sse_py.report import rows
from tests.benchmarks.scenes import WRONG_BELOW, Stage, repeated
from tests.speech import RATE


def times_of(scorer, audio, text):
    words = [word for word in scorer.score(audio, text).words if word.in_prompt]
    is_whole = len(words) == len(text.split()) and all(word.was_said for word in words)
    return [(word.start, word.end) for word in words] if is_whole else None


def total(result):
    return result.scores["total"].value if result.scores else 0


def assess(scorer, scene, alone=False, **options):
    samples = scene.samples[scene.is_readers] if alone else scene.samples
    return scorer.score(samples, scene.text, sample_rate=RATE, **options)


def talk(scorer, scene):
    result, alone = assess(scorer, scene), assess(scorer, scene, alone=True)
    repeats = [sum(word.error == "repeated" for word in own.words) for own in (result, alone)]
    return {
        "total within 0.5": [abs(total(result) - total(alone)) <= 0.5],
        "no more repeated words": [repeats[0] <= repeats[1]],
        "other_voice": [result.has_reason(reasons.OTHER_VOICE)],
    }


def one_voice(scorer, scene):
    result = assess(scorer, scene)
    return {
        "other_voice": [result.has_reason(reasons.OTHER_VOICE)],
        "words told": [word.error == "told" for word in result.words if word.in_prompt],
        "words omitted": [word.error == "omitted" for word in result.words if word.in_prompt],
    }


def told(scorer, scene):
    errors = [word.error for word in assess(scorer, scene).words if word.in_prompt]
    return {
        "told words that are told": [errors[n] == "told" for n in scene.told],
        "the reader's stalled words told": [errors[n] == "told" for n in scene.stalled],
        "other words told": [
            e == "told" for n, e in enumerate(errors) if n not in scene.told + scene.stalled
        ],
    }


def timed(scorer, scene):
    rate = rows.figures(assess(scorer, scene, timed=60), {})["rate"] or {"value": 0}
    error = rate["value"] - scene.rate
    return {
        "within 3": [abs(error) <= 3],
        "within 5": [abs(error) <= 5],
        "bias": [error],
        "inside its interval": [rate.get("low", 0) <= scene.rate <= rate.get("high", 0)],
    }


def repeat(scorer, scene):
    result, alone = assess(scorer, scene), assess(scorer, scene, alone=True)
    is_too_high = total(result) > total(alone) + 1
    return {
        "scored over a point too high": [is_too_high and result.status == "scored"],
        "over a point too high": [is_too_high],
        "other_voice": [result.has_reason(reasons.OTHER_VOICE)],
    }


def repeats(utterances):
    """Each sentence that two speakers read, the weaker first. Nearly all span the two parts."""
    by_text = defaultdict(list)
    for u in utterances:
        by_text[u.text].append(u)
    for text, own in by_text.items():
        if len({u.speaker for u in own}) > 1:
            weak, *_, good = sorted(own, key=lambda u: u.ratings["total"])
            yield repeated(weak.audio, good.audio, text, np.random.default_rng(seed_of(text)))


def figures(observations):
    seen = defaultdict(list)
    for own in observations:
        for name, values in own.items():
            seen[name] += values
    return {name: f"{np.mean(values):.3f} ({len(values)})" for name, values in seen.items()}


def run(scorer, stage, measure, number):
    rng = np.random.default_rng(seed_of(measure.__name__, number))
    return measure(scorer, getattr(stage, measure.__name__)(rng))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--part", default="test", choices=["train", "test"])
    parser.add_argument("--count", type=int, default=80)
    args = parser.parse_args()
    scorer = Scorer.load(args.model)
    corpus = import_speechocean762(args.corpus, CorpusConfig(), args.corpus).utterances
    stage = Stage([u for u in corpus if u.split == args.part], partial(times_of, scorer))
    found = {
        measure.__name__: figures(
            side_by_side(partial(run, scorer, stage, measure), range(args.count))
        )
        for measure in (talk, one_voice, told, timed)
    }
    plain = [u for u in stage.utterances if min(word.accuracy for word in u.words) >= WRONG_BELOW]
    passages = partial(run, scorer, Stage(plain, partial(times_of, scorer)), timed)
    found["timed, with no error but those planted"] = figures(
        side_by_side(passages, range(args.count))
    )
    if args.part == "test":
        found["repeat"] = figures(side_by_side(partial(repeat, scorer), repeats(corpus)))
    print(json.dumps(found, indent=1))
