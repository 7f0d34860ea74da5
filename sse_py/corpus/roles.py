"""A run's corpora, each made fit for its role and kept apart from the others."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from sse_py.core.config import CorpusConfig, CorpusSource
from sse_py.core.errors import UserError
from sse_py.core.files import digest_of, seed_of
from sse_py.core.rubric import Rubric
from sse_py.core.threads import side_by_side
from sse_py.corpus.importers import import_corpus, kind_of
from sse_py.corpus.validation import Findings, audio_digest
from sse_py.tables.corpus import Corpus
from sse_py.tables.utterance import Utterance


@dataclass(frozen=True)
class Imported:
    """`source` has its path and its kind."""

    source: CorpusSource
    corpus: Corpus

    def fingerprint(self) -> str:
        rubric = self.corpus.rubric
        utterances = self.corpus.utterances
        pairs = zip(utterances, side_by_side(audio_digest, utterances), strict=True)
        rows = [digest_of([asdict(utterance), audio]) for utterance, audio in pairs]
        return digest_of([rows, self.corpus.faults, rubric and rubric.model_dump()])

    def problems(self, findings: Findings, limit: float) -> str:
        """Empty where it is fit to go on with. `limit` is the share that may be unusable."""
        corpus, faults = self.corpus, findings.faults
        unusable = [f"{corpus.places.get(s.id, s.id)}: {s.cause}" for s in findings.skipped]
        if not findings.usable or len(unusable) > limit * len(corpus.utterances):
            faults.append(
                f"{len(unusable)} of {len(corpus.utterances)} recordings are unusable, "
                f"and corpus.max_unusable_share is {limit:g}"
            )
        heading = f"{self.source.path} has these problems. Mend them, and run stage 1 again."
        return "\n  ".join([heading, *unusable, *faults]) if faults else ""


def import_sources(
    sources: Sequence[CorpusSource], config: CorpusConfig, downloads: Path, clips: Path
) -> list[Imported]:
    """The ids and speakers of each corpus after the first start with its name."""
    imported: list[Imported] = []
    for source in sources:
        path = Path(source.path or downloads / source.name).absolute()
        if not path.exists():
            advice = "Check the path" if source.path else "Name its folder, or run stage 0"
            raise UserError(f"The corpus {source.name} is not at {path}. {advice}.")
        source = source.model_copy(update={"path": str(path), "kind": source.kind or kind_of(path)})
        aspects = (config.aspects or None) if source.role == "rated" else []
        own = config.model_copy(update={"kind": source.kind, "aspects": aspects})
        corpus = import_corpus(path, own, clips)
        corpus.utterances = list(_in_role(corpus.utterances, source, config))
        if imported:
            corpus = _set_apart(corpus, f"{source.name}:", [other.corpus for other in imported])
        imported.append(Imported(source, corpus))
    return imported


def shared_rubric(imported: Sequence[Imported]) -> Rubric:
    """It has every aspect that a corpus rates."""
    rubrics = {own.source.name: own.corpus.rubric for own in imported if own.corpus.rubric}
    scale = next(iter(rubrics.values())).scale
    if any(rubric.scale != scale for rubric in rubrics.values()):
        raise UserError(f"{' and '.join(rubrics)} are rated on different scales. Rate them on one.")
    aspects = dict.fromkeys(aspect for rubric in rubrics.values() for aspect in rubric.aspects)
    return Rubric(aspects=list(aspects), scale=scale)


def _in_role(
    utterances: Sequence[Utterance], source: CorpusSource, config: CorpusConfig
) -> Iterator[Utterance]:
    for utterance in (replace(u, weight=source.weight) for u in utterances):
        if source.role != "native":
            yield utterance
        elif utterance.split == "train":
            yield from _copies(utterance, config)


def _copies(native: Utterance, config: CorpusConfig) -> Iterator[Utterance]:
    is_perturbed = seed_of(native.id) % 100 < 100 * config.perturbed_native
    yield replace(native, perturbation="learner 0" if is_perturbed else None)
    # A second clean copy would add nothing.
    for n in range(1, config.native_copies):
        yield replace(native, id=f"{native.id}-copy{n}", perturbation=f"learner {n}", is_copy=True)


def _set_apart(corpus: Corpus, prefix: str, others: Sequence[Corpus]) -> Corpus:
    names = (name for other in others for u in other.utterances for name in (u.id, u.speaker))
    if taken := next((name for name in names if name.startswith(prefix)), None):
        raise UserError(f"Another corpus has '{taken}', so rename the corpus {prefix[:-1]}.")
    return replace(
        corpus,
        utterances=[
            replace(u, id=prefix + u.id, speaker=prefix + u.speaker) for u in corpus.utterances
        ],
        places={prefix + key: f"{prefix} {place}" for key, place in corpus.places.items()},
    )
