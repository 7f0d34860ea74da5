"""Label each pseudo reference by its NMI with the true prompt, both as printed and corrected."""

from collections.abc import Iterator
from statistics import fmean

from sse_py.asr.prompt_graph import is_optional
from sse_py.core.files import write_jsonl
from sse_py.core.progress import Progress
from sse_py.recipe.engine.step import Job, Row, Step
from sse_py.recipe.stores import PseudoStore
from sse_py.tables.utterance import read_utterances
from sse_py.text.phones import PHONES
from sse_py.train.nmi import LABELS


def _label(job: Job) -> Iterator[Row]:
    pseudo = PseudoStore(job.inputs["pseudo"])
    progress = Progress("labelling", len(pseudo.index))
    known = (u for u in read_utterances(job.inputs["data"], ["train"]) if u.id in pseudo.index)
    for done, utterance in enumerate(known):
        progress.update(done)
        required = (ways for ways in utterance.pronunciations if not is_optional(ways))
        prompt = [phone for ways in required for phone in ways[0]]
        references = [[PHONES[p] for p in a.phones] for a in pseudo.alignments(utterance.id)]
        labels = {name: [round(f(prompt, r), 4) for r in references] for name, f in LABELS.items()}
        decoded = labels["nmi_matched"][: pseudo.index[utterance.id]["n_best"]]
        mean = round(fmean(decoded or [0]), 4)
        yield {"id": utterance.id, "weight": utterance.weight, **labels, "decoded": mean}


STEP = Step(
    stage=7,
    inputs=("data", "pseudo"),
    run=lambda job: write_jsonl(job.folder / "labels.jsonl", _label(job)),
)
