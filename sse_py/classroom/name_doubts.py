"""How much of a file's name is its pupil's. Whatever may be of a name goes only by a question."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from sse_py.classroom.file_names import doubtful_words, name_pieces, spellings_in
from sse_py.classroom.questions import Question, Questions
from sse_py.classroom.register import Register
from sse_py.core.names import pupil_key

MANY_NAMES = 3
WHOLE = "whole"
_WORD = re.compile(r"[^\s-]+")


@dataclass(frozen=True)
class Name:
    """Of a file or a folder. `pupil` is the class's own, where one is surely meant."""

    pieces: tuple[str, ...] = ()
    pupil: str = ""
    doubtful: frozenset[str] = frozenset()

    @classmethod
    def of(cls, part: str, register: Register) -> Name:
        pieces, pupil = tuple(name_pieces(part)), register.find(spellings_in(part))
        apart = {register.find([piece]) for piece in pieces} - {""}
        if pupil in apart and len(apart) > 1:
            pupil = ""
        joined = {word for own in map(_WORD.findall, pieces) if len(own) > 1 for word in own}
        return cls(pieces, pupil, frozenset(map(pupil_key, joined & set(doubtful_words(part)))))

    @property
    def text(self) -> str:
        return self.pupil or " ".join(self.pieces)

    @property
    def words(self) -> set[str]:
        return set(_WORD.findall(pupil_key(" ".join(self.pieces))))

    @property
    def is_new(self) -> bool:
        return bool(self.pieces) and not self.pupil

    def without(self, words: Collection[str], register: Register) -> Name:
        if self.pupil or not words:
            return self
        rests = (_WORD.sub(lambda w: w[0] * (pupil_key(w[0]) not in words), p) for p in self.pieces)
        pieces = tuple(filter(None, (" ".join(rest.split()).strip("- ") for rest in rests)))
        return replace(self, pieces=pieces, pupil=register.find([" ".join(pieces), *pieces]))


def settled(names: Sequence[Name], register: Register, questions: Questions) -> list[str]:
    """Each one's pupil, which is blank while it waits for an answer."""
    names = _without_doubtful_words(names, register, questions)
    names = _with_one_piece(names, register, questions)
    names = _without_shared_words(names, register, questions)
    pupils = {name: _pupil_of(name, register, questions) for name in dict.fromkeys(names)}
    return [pupils[name] for name in names]


def _without_doubtful_words(
    names: Sequence[Name], register: Register, questions: Questions
) -> Sequence[Name]:
    having = defaultdict(list)
    for name in dict.fromkeys(name for name in names if name.is_new):
        for word in sorted(name.doubtful):
            having[word].append(name)
    for word, own in having.items():
        is_lower_case = all(word in name.text.split() and not name.text.islower() for name in own)
        if not _is_of_names({word}, own, register, questions, is_lower_case or _are_many(own)):
            names = [name.without({word} & name.doubtful, register) for name in names]
    return names


def _with_one_piece(
    names: Sequence[Name], register: Register, questions: Questions
) -> Sequence[Name]:
    """Of "Tom Hill - The Owl", either piece may be the name, or both."""
    split = [name for name in names if len(name.pieces) > 1]
    if not (new := [name for name in split if name.is_new]):
        return names
    example = max(new, key=lambda name: len(name.pieces))
    options = {str(place): piece for place, piece in enumerate(example.pieces)}
    options[WHOLE] = f"All of it: {example.text}"
    text = f"Which part is the pupil's in names such as “{' - '.join(example.pieces)}”?"
    place = _likeliest_place(split, register)
    likeliest = place if place in options else None
    answer = questions.ask(Question("piece", "pupil", text, options, likeliest))
    if answer == WHOLE:
        return names

    def chosen(name: Name) -> Name:
        pieces = name.pieces[: int(answer) + 1][-1:] if answer else ()
        return Name(pieces, register.find(pieces))

    return [chosen(name) if name.is_new and len(name.pieces) > 1 else name for name in names]


def _likeliest_place(names: Sequence[Name], register: Register) -> str:
    """Where the class's pupils stand, or else the one place where many names differ."""
    pieces = (pair for name in names for pair in enumerate(name.pieces))
    places = {place for place, piece in pieces if register.find([piece])}
    if not places and _are_many(names):
        columns = enumerate(zip(*(name.pieces for name in names), strict=False))
        places = {place for place, own in columns if len(set(map(pupil_key, own))) > 1}
    return str(places.pop()) if len(places) == 1 else ""


def _without_shared_words(
    names: Sequence[Name], register: Register, questions: Questions
) -> Sequence[Name]:
    """Such a word may be the passage's title, or else the surname of them all."""
    distinct = {pupil_key(" ".join(name.pieces)): name for name in names if name.pieces}
    new = [name for name in distinct.values() if name.is_new]
    if len(distinct) < 2 or not new:
        return names
    shared = set.intersection(*(name.words for name in distinct.values()))
    if not shared or any(name.words == shared for name in distinct.values()):
        return names
    if _is_of_names(shared, new, register, questions):
        return names
    return [name.without(shared, register) for name in names]


def _is_of_names(
    words: set[str],
    names: Sequence[Name],
    register: Register,
    questions: Questions,
    seems_not: bool = False,
) -> bool:
    """Nor does it seem so if the class has two of the names without it, or one full name."""
    rests = [name.without(words, register) for name in names]
    seems_not |= len(" ".join({rest.pupil for rest in rests}).split()) > 1
    written = " ".join(word for word in _WORD.findall(names[0].text) if pupil_key(word) in words)
    text = f"Is “{written}” a part of a pupil's name?"
    options = {"yes": f"Yes: {names[0].text}", "no": f"No: {rests[0].text}"}
    key, likeliest = f"word {pupil_key(written)}", "no" if seems_not else "yes"
    return questions.ask(Question(key, "pupil", text, options, likeliest)) == "yes"


def _pupil_of(name: Name, register: Register, questions: Questions) -> str:
    """One who only resembles a pupil of the class is new, until she says otherwise."""
    if not name.is_new:
        return name.pupil
    written = name.text.title() if name.text.islower() else name.text
    if not (alike := register.resembling(written)):
        return written
    options = {written: f"A new pupil: {written}"} | {pupil: pupil for pupil in alike}
    question = Question(f"who {written}", "pupil", f"Who is “{written}”?", options, written)
    return questions.ask(question) or written


def _are_many(names: Sequence[Name]) -> bool:
    return len({pupil_key(name.text) for name in names}) >= MANY_NAMES
