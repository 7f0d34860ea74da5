"""When two names are one person's."""

import unicodedata

_APOSTROPHES = "’‘ʼʻ`′"


def pupil_key(name: str) -> str:
    """The same for names that differ only in case, in spacing or in how a keyboard wrote them."""
    # An acute accent that stands for an apostrophe would otherwise become a space.
    letters = unicodedata.normalize("NFKD", name.replace("´", "'")).casefold()
    return " ".join(unicodedata.normalize("NFC", "".join(map(_plain, letters))).split())


def _plain(character: str) -> str:
    """Every dash is a hyphen, and what is invisible is nothing."""
    if character in _APOSTROPHES:
        return "'"
    return {"Pd": "-", "Cf": ""}.get(unicodedata.category(character), character)
