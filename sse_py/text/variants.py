"""Pronunciations that CMUdict lacks and a teacher accepts. accepted.py has the regular ones."""

import re

_BRITISH = """
    address AH0 D R EH1 S; adult AE1 D AH0 L T; advertisement AH0 D V ER1 T IH0 S M AH0 N T
    aeroplane EH1 R AH0 P L EY2 N
    again AH0 G EY1 N; aluminium AE2 L Y AH0 M IH1 N IY0 AH0 M; apricot EY1 P R IH0 K AA2 T
    ate EH1 T; ballet B AE1 L EY0; banana B AH0 N AA1 N AH0; basil B AE1 Z AH0 L
    because B IH0 K AA1 Z; been B IY1 N; borough B AH1 R AH0; brochure B R OW1 SH ER0
    buffet B UH1 F EY0; buoy B OY1; cafe K AE1 F EY0; cigarette S IH2 G ER0 EH1 T
    clerk K L AA1 K; controversy K AH0 N T R AA1 V ER0 S IY0; courage K AH1 R IH0 JH
    curry K AH1 R IY0; debris D EH1 B R IY0; derby D AA1 B IY0; docile D OW1 S AY0 L
    dynasty D IH1 N AH0 S T IY0; era IH1 R AH0; fertile F ER1 T AY0 L; figure F IH1 G ER0
    fragile F R AE1 JH AY0 L; from F R AA1 M; frontier F R AH1 N T IH0 R
    garage G AE1 R AA0 ZH; garage G AE1 R AA0 JH; garage G AE1 R IH0 JH; garage G ER0 AA1 JH
    herb HH ER1 B; hostile HH AA1 S T AY0 L; hurry HH AH1 R IY0
    laboratory L AH0 B AO1 R AH0 T R IY0; leisure L EH1 ZH ER0; lever L IY1 V ER0
    lieutenant L EH0 F T EH1 N AH0 N T; magazine M AE2 G AH0 Z IY1 N; massage M AE1 S AA0 ZH
    medicine M EH1 D S AH0 N; missile M IH1 S AY0 L; mobile M OW1 B AY0 L
    moustache M AH0 S T AA1 SH; niche N IY1 SH; of AA1 V; oregano AO2 R IH0 G AA1 N OW0
    pasta P AE1 S T AH0; patent P EY1 T AH0 N T; patriot P AE1 T R IY0 AH0 T; poor P AO1 R
    privacy P R IH1 V AH0 S IY0; process P R OW1 S EH0 S; progress P R OW1 G R EH0 S
    pyjamas P AH0 JH AA1 M AH0 Z; route R UW1 T; schedule SH EH1 D Y UW0 L; schedule SH EH1 JH UW0 L
    semi S EH1 M IY0; shone SH AA1 N; squirrel S K W IH1 R AH0 L; sterile S T EH1 R AY0 L
    sure SH AO1 R; thorough TH AH1 R AH0; tomato T AH0 M AA1 T OW2; tomatoes T AH0 M AA1 T OW2 Z
    tour T AO1 R; vase V AA1 Z; vitamin V IH1 T AH0 M IH0 N; was W AA1 Z; weekend W IY2 K EH1 N D
    what W AA1 T; what's W AA1 T S; with W IH1 DH; worried W AH1 R IY0 D; worry W AH1 R IY0
    yogurt Y AA1 G ER0 T; yoghurt Y AA1 G ER0 T; z Z EH1 D; zebra Z EH1 B R AH0
"""
_WEAK = """
    am AH0 M; and AH0 N; and AE1 N; are ER0; as AH0 Z; at AH0 T; but B AH0 T; can K AH0 N
    could K AH0 D; do D AH0; for F ER0; from F ER0 M; had HH AH0 D; has HH AH0 Z; have HH AH0 V
    or ER0; shall SH AH0 L; should SH AH0 D; than DH AH0 N; that DH AH0 T; them DH AH0 M
    there DH ER0; was W AH0 Z; will W AH0 L; would W AH0 D; you Y AH0; your Y ER0; you're Y ER0
"""


def _by_word(entries: str) -> dict[str, list[str]]:
    listed: dict[str, list[str]] = {}
    for word, phones in re.findall(r"([a-z']+) ([^;\n]+)", entries):
        listed.setdefault(word, []).append(phones)
    return listed


_BRITISH_WAYS, _WEAK_WAYS = _by_word(_BRITISH), _by_word(_WEAK)


def further_pronunciations(word: str, usual: list[str]) -> list[str]:
    """For a word in lower case, given the dictionary's."""
    singular = _BRITISH_WAYS.get(word[:-1], []) if usual and word.endswith("s") else []
    # In Britain, "secretary" and "territory" lose their last full vowel.
    endings = (
        re.fullmatch("(.+?)( R)? (?:EH|AO)[02] (R IY[02](?: Z)?)", phones) for phones in usual
    )
    shortened = [
        f"{found[1]}{middle} {found[3]}"
        for found in filter(None, endings)
        for middle in ("", f"{found[2] or ''} AH0")
    ]
    listed = [*_BRITISH_WAYS.get(word, []), *_WEAK_WAYS.get(word, [])]
    return [*listed, *map(plural, singular), *shortened]


def plural(phones: str) -> str:
    last = phones.split()[-1]
    if last in ("S", "Z", "SH", "ZH", "CH", "JH"):
        return f"{phones} IH0 Z"
    return f"{phones} {'S' if last in ('P', 'T', 'K', 'F', 'TH') else 'Z'}"
