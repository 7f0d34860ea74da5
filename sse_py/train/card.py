"""The model card."""

from collections.abc import Sequence

from sse_py.model.folder import ModelInfo
from sse_py.tables.utterance import Utterance

FINER_SOURCES = {
    "ratings": "the corpus's ratings of words and phones",
    "initial model": "model-labelled: the scores of the model that it started from",
    "gop": "model-labelled: the TDNN's posteriors, and no person's ratings",
}


def model_card(info: ModelInfo, training: Sequence[Utterance], corpus: str, native: str) -> str:
    scale, rated = info.rubric.scale, [utterance for utterance in training if utterance.ratings]
    encoders = ", ".join(f"`{e.name}` (revision `{e.revision}`)" for e in info.encoders)
    return f"""# Model card

A scorer of read English, written by sse-py {info.written_by} in model format {info.format}.

| | |
|---|---|
| Aspects | {", ".join(info.rubric.aspects)}, from {scale.low:g} to {scale.high:g} |
| Word and phone scores, learnt from | {FINER_SOURCES[info.finer_scores_from]} |
| Frozen encoder, not included | {encoders} |
| Rated speech | {len(rated)} recordings of {len({u.speaker for u in rated})} speakers |
| Its source | {corpus} |
| Native speech, which no person rated, and rooms | {native} |

## Use and limits

The scores imitate that corpus's raters. They are meant for practice and for helping a teacher, and
should not decide anything important alone. Speakers, rooms and microphones unlike the corpus's may
be scored wrongly. Pronunciations are from CMUdict, and usual British ones are accepted. Grammar and
content are not judged.

The RESULTS.md of the recipe that trained this model has its measured agreement with the raters.
"""
