"""Whose each recording of a drop is, by its path. The class's own pupils come first."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from anyascii import anyascii

from sse_py.classroom.file_names import name_pieces, parts_of, spellings_in
from sse_py.classroom.questions import Question, Questions
from sse_py.core.names import pupil_key

MAX_LEVELS = 5
MANY_NAMES = 3
NOWHERE = "nowhere"
_WORD = re.compile(r"[^\s-]+")


class Register:
    """A file's name often lacks a pupil's accents and spaces."""

    def __init__(self, pupils: Iterable[str]) -> None:
        self._alike: dict[str, list[str]] = defaultdict(list)
        for pupil in pupils:
            self._alike[_plain(pupil)].append(pupil)

    def find(self, spellings: Iterable[str]) -> str:
        """The first pupil who is surely meant, or blank."""
        for spelling in filter(_plain, spellings):
            alike = self._alike.get(_plain(spelling), [])
            if same := [pupil for pupil in alike if pupil_key(pupil) == pupil_key(spelling)]:
                return same[0]
            # Other letters may sound alike and yet be another's name.
            if len(alike) == 1 and pupil_key(spelling).isascii():
                return alike[0]
        return ""


@dataclass
class Level:
    """The files' own names, or their folders' at one height. Each list has an item a file."""

    pieces: list[list[str]]
    known: list[str]

    @property
    def names(self) -> list[str]:
        """Each once."""
        each = (own or " ".join(rest) for own, rest in zip(self.known, self.pieces, strict=True))
        return list(dict.fromkeys(filter(None, each)))


def pupils_in(paths: Sequence[str], pupils: Iterable[str], questions: Questions) -> list[str]:
    """Blank where a path has no name."""
    register, parts, levels = Register(pupils), list(map(parts_of, paths)), dict[int, Level]()
    for height in range(MAX_LEVELS):
        texts = [own[height] if height < len(own) else "" for own in parts]
        known = [register.find(spellings_in(text)) for text in texts]
        if (level := Level(list(map(name_pieces, texts)), known)).names:
            levels[height] = level
    chosen = _level_of_names(levels, questions) or Level([[]] * len(paths), [""] * len(paths))
    # A folder that holds them all may be a month's, though a pupil is called April.
    others = [own.known for own in levels.values() if len(set(own.known)) > 1]
    names = _without_shared_words(chosen, register, questions)
    return [
        next(filter(None, known), "") or (name.title() if name.islower() else name)
        for name, *known in zip(names, chosen.known, *others, strict=True)
    ]


def _level_of_names(levels: dict[int, Level], questions: Questions) -> Level | None:
    if not levels:
        return None
    height, level = next(iter(levels.items()))
    if len(levels) == 1:
        if not height or len(level.names) > 1 or any(level.known):
            return level
        likeliest: str | None = NOWHERE
    else:
        likeliest = _likeliest(levels)
    options = {
        str(height): f"The {'folders' if height else 'files'}, as in “{own.names[0]}”"
        for height, own in levels.items()
    }
    options[NOWHERE] = "None of them"
    text = "Which are named after the pupils?"
    answer = questions.ask(Question("level", "pupil", text, options, likeliest))
    return levels[int(answer)] if answer and answer != NOWHERE else None


def _likeliest(levels: dict[int, Level]) -> str | None:
    """A class has more pupils than passages, and names have capitals. None if the signs differ."""

    def leaders(counts: dict[int, int], least: int = 1) -> set[int]:
        most = max(counts.values())
        return {height for height, count in counts.items() if count == most or most < least}

    best = leaders({height: len(set(own.known) - {""}) for height, own in levels.items()})
    if len(best) > 1:
        names = {height: levels[height].names for height in best}
        best = leaders({height: len(own) for height, own in names.items()}, MANY_NAMES)
        best &= leaders({height: any(map(_is_capitalised, own)) for height, own in names.items()})
    return str(best.pop()) if len(best) == 1 else None


def _without_shared_words(level: Level, register: Register, questions: Questions) -> list[str]:
    """Such a word may be the passage's title, or else the surname of them all."""
    whole = [" ".join(pieces) for pieces in level.pieces]
    distinct = {pupil_key(name): name for name in whole if name}
    if len(distinct) < 2 or all(own or not n for own, n in zip(level.known, whole, strict=True)):
        return whole
    shared = set.intersection(*(set(_WORD.findall(key)) for key in distinct))

    def rest_of(name: str) -> str:
        rest = _WORD.sub(lambda word: word[0] * (pupil_key(word[0]) not in shared), name)
        return " ".join(rest.split()).strip("- ")

    if not (shared and all(map(rest_of, distinct.values()))):
        return whole
    is_set_apart = all(rest_of(piece) in ("", piece) for own in level.pieces for piece in own)
    pupils = {register.find([rest_of(name)]) for name in distinct.values()} - {""}
    is_sure = len(pupils) > 1 or (is_set_apart and len(distinct) >= MANY_NAMES)
    example = next(iter(distinct.values()))
    words = " ".join(word for word in _WORD.findall(example) if pupil_key(word) in shared)
    text = f"Every name has “{words}”. Is that a part of the pupils' names?"
    options = {"yes": f"Yes: {example}", "no": f"No: {rest_of(example)}"}
    question = Question(f"shared {words}", "pupil", text, options, "no" if is_sure else "yes")
    if questions.ask(question) == "yes":
        return whole
    return [register.find([rest]) or rest for rest in map(rest_of, whole)]


def _is_capitalised(name: str) -> bool:
    """Also where its script has no capitals."""
    return name[0].isalpha() and not name[0].islower()


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", anyascii(name).lower())
