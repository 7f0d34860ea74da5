"""Write the lexicon, LF-MMI's phone bigram, and a 3-gram over phone pieces for the n-best.

They are of the native speech or, where there is none, of the learners' prompts.
With lang.arpa, the n-best uses that word model instead.
"""

import itertools
import logging
import shutil
import subprocess
import sys
from pathlib import Path

from sse_py.core.errors import UserError
from sse_py.core.files import file_digest, write_lines
from sse_py.recipe.engine.step import Job, Row, Step
from sse_py.recipe.stores import natives_or_learners
from sse_py.text.lexicon import Lexicon
from sse_py.text.phones import IPA, Pronunciation, without_stress
from sse_py.train.asr.lang import Entry, write_lexicon_files, write_phone_bigram
from sse_py.train.asr.ngram import arpa_lines
from sse_py.train.asr.pieces import piece_name, split_into_pieces

log = logging.getLogger(__name__)


def _options(job: Job) -> Row:
    arpa = job.config.lang.arpa
    return {"arpa": file_digest(Path(arpa))} if arpa else {"pieces": job.config.lang.pieces}


def _run(job: Job) -> None:
    utterances = (u for u in natives_or_learners(job.inputs) if not u.is_copy)
    sentences = [[ways[0] for ways in utterance.pronunciations] for utterance in utterances]
    write_phone_bigram(sentences, job.folder / "P.fst.txt")
    arpa = job.folder / "lm.arpa"
    if job.config.lang.arpa:
        shutil.copyfile(job.config.lang.arpa, arpa)
        entries = _arpa_lexicon(Path(job.config.lang.arpa))
    else:
        entries = _write_piece_model(sentences, job.config.lang.pieces, arpa)
    write_lexicon_files(entries, job.folder)
    _compile_grammar(arpa, job.folder)
    log.info("the n-best's lexicon has %d entries", len(entries))


def _write_piece_model(sentences: list[list[Pronunciation]], count: int, arpa: Path) -> list[Entry]:
    words = split_into_pieces([word for sentence in sentences for word in sentence], count)
    pieces = sorted({(phone,) for phone in IPA}.union(*words))
    remaining = iter(words)
    spelt = (
        [piece_name(piece) for word in itertools.islice(remaining, len(sentence)) for piece in word]
        for sentence in sentences
    )
    write_lines(arpa, arpa_lines(spelt, [piece_name(piece) for piece in pieces], order=3))
    return [(piece_name(piece), piece) for piece in pieces]


def _arpa_lexicon(arpa: Path) -> list[Entry]:
    lexicon = Lexicon()
    with arpa.open(encoding="utf-8", errors="replace") as lines:
        rest = itertools.dropwhile(lambda line: line.strip() != "\\1-grams:", lines)
        unigrams = itertools.takewhile(
            lambda line: line[0] != "\\", itertools.islice(rest, 1, None)
        )
        words = [fields[1] for fields in map(str.split, unigrams) if len(fields) > 1]
    spoken = (word for word in words if word[0] not in "<#")
    entries = [(w, without_stress(phones)) for w in spoken for phones in lexicon.pronounce(w)]
    if not entries:
        raise UserError(f"{arpa} has no \\1-grams: section. lang.arpa takes an unzipped ARPA file.")
    return entries


def _compile_grammar(arpa: Path, folder: Path) -> None:
    # In a process of its own, since kaldilm aborts on a faulty file.
    options = [f"--read-symbol-table={folder / 'words.txt'}", "--disambig-symbol=#0"]
    result = subprocess.run(
        [sys.executable, "-m", "kaldilm", *options, str(arpa)], capture_output=True, text=True
    )
    if result.returncode or not result.stdout.strip():
        raise UserError(f"kaldilm cannot read the ARPA file: {result.stderr.strip()[-300:]}")
    (folder / "G.fst.txt").write_text(result.stdout.strip() + "\n")


STEP = Step(stage=2, inputs=("data", "native_data"), options=_options, run=_run)
