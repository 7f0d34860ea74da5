"""Whose each recording of a drop is, by its path. The class's own pupils come first."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sse_py.classroom.file_names import parts_of
from sse_py.classroom.name_doubts import MANY_NAMES, Name, settled
from sse_py.classroom.questions import Question, Questions
from sse_py.classroom.register import Register

MAX_LEVELS = 5
NOWHERE = "nowhere"


@dataclass
class Level:
    """The files' own names, or their folders' at one height, with an item a file."""

    each: list[Name]

    @property
    def names(self) -> list[str]:
        """Each once."""
        return list(dict.fromkeys(filter(None, (own.text for own in self.each))))

    @property
    def known(self) -> set[str]:
        return {own.pupil for own in self.each} - {""}


def pupils_in(paths: Sequence[str], pupils: Iterable[str], questions: Questions) -> list[str]:
    """Blank where a path has no name, or waits for an answer."""
    register = Register(pupils)
    parts = [(parts_of(path) + [""] * MAX_LEVELS)[:MAX_LEVELS] for path in paths]
    names = [[Name.of(part, register) for part in own] for own in parts]
    sure = _plainly_known(names, parts)
    rest = [own for own, name in zip(names, sure, strict=True) if not name]
    levels = {height: Level([own[height] for own in rest]) for height in range(MAX_LEVELS)}
    levels = {height: level for height, level in levels.items() if level.names}
    height = _height_of_names(levels, any(sure), questions)
    chosen = [
        name or (Name() if height is None else own[height])
        for own, name in zip(names, sure, strict=True)
    ]
    return settled(chosen, register, questions)


def _plainly_known(names: list[list[Name]], parts: list[list[str]]) -> list[Name | None]:
    """Where a path's one name is a pupil's. A folder with named files in it may be a month's."""
    named = [[height for height, name in enumerate(own) if name.text] for own in names]
    outer = {tuple(own[h:]) for own, at in zip(parts, named, strict=True) for h in at[1:]}
    return [
        own[at[0]] if len(at) == 1 and own[at[0]].pupil and (*path[at[0] :],) not in outer else None
        for own, path, at in zip(names, parts, named, strict=True)
    ]


def _height_of_names(
    levels: dict[int, Level], has_others: bool, questions: Questions
) -> int | None:
    """A lone folder may be named after anything, unless other files are pupils'."""
    if not levels:
        return None
    height, level = next(iter(levels.items()))
    if len(levels) == 1:
        if not height or len(level.names) > 1 or has_others:
            return height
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
    return int(answer) if answer and answer != NOWHERE else None


def _likeliest(levels: dict[int, Level]) -> str | None:
    """None if the signs differ, or if there are none."""

    def leaders(counts: dict[int, int]) -> set[int]:
        return {height for height, count in counts.items() if count == max(counts.values())}

    known = {height: len(" ".join(own.known).split()) for height, own in levels.items()}
    counts = {height: len(own.names) for height, own in levels.items()}
    best = leaders(known)
    capitalised = leaders({h: any(map(_is_capitalised, own.names)) for h, own in levels.items()})
    if max(known.values()) == 1:
        # A lone first name may be a month's or a story's by chance, above all a folder's.
        signs = leaders(counts) & capitalised
        best &= signs if best == {0} or len(signs) == 1 else set()
    elif len(best) > 1:
        varying = {height for height, count in counts.items() if count > 1}
        if len(varying) == 1 and max(counts.values()) >= MANY_NAMES:
            best &= varying
        best &= capitalised
    return str(best.pop()) if len(best) == 1 else None


def _is_capitalised(name: str) -> bool:
    """Also where its script has no capitals."""
    return name[0].isalpha() and not name[0].islower()
