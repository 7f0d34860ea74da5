"""Which of a class's pupils a name in a path is surely of, and which it only resembles."""

import re
from collections import defaultdict
from collections.abc import Iterable

from anyascii import anyascii

from sse_py.core.names import pupil_key


class Register:
    """A file's name often lacks a pupil's accents and punctuation."""

    def __init__(self, pupils: Iterable[str]) -> None:
        self._words = {pupil: _words_of(pupil) for pupil in pupils}
        self._by_key = {pupil_key(pupil): pupil for pupil in self._words}
        self._by_words: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for pupil, words in self._words.items():
            self._by_words[words].append(pupil)

    def find(self, spellings: Iterable[str]) -> str:
        """The first pupil who is surely meant, or blank. "Paul A" is not Paula."""
        for spelling in filter(_words_of, spellings):
            if (key := pupil_key(spelling)) in self._by_key:
                return self._by_key[key]
            # Other letters may sound alike and yet be another's name.
            if len(alike := self._by_words.get(_words_of(spelling), [])) == 1 and key.isascii():
                return alike[0]
        return ""

    def resembling(self, name: str) -> list[str]:
        """Those with its letters, or with all of their words among its own."""
        words = _words_of(name)
        return [
            pupil
            for pupil, own in self._words.items()
            if own and ("".join(own) == "".join(words) or set(own) <= set(words))
        ]


def _words_of(name: str) -> tuple[str, ...]:
    """A capital begins a word, as in "BenDay"."""
    plain = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", anyascii(name))
    return tuple(re.findall(r"[a-z\d]+", re.sub("['`]", "", plain.lower())))
