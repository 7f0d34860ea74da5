"""Plain words that differ in one sound. They name a habit, and are what the drill asks for."""

_WORDS = {
    "IH/IY": "ship/sheep live/leave sit/seat",
    "AE/EH": "bad/bed man/men pan/pen",
    "AE/AH": "cap/cup hat/hut ran/run",
    "EH/IH": "pen/pin bell/bill left/lift",
    "EY/EH": "late/let wait/wet paper/pepper",
    "AH/AA": "luck/lock cup/cop hut/hot",
    "UH/UW": "full/fool pull/pool",
    "OW/AO": "bowl/ball low/law coal/call",
    "AO/ER": "walk/work",
    "TH/S": "think/sink thick/sick mouth/mouse",
    "TH/T": "three/tree thin/tin both/boat",
    "TH/F": "three/free thin/fin thirst/first",
    "DH/D": "they/day then/den there/dare",
    "DH/Z": "breathe/breeze clothing/closing",
    "V/W": "vest/west vet/wet veil/whale",
    "V/B": "vote/boat very/berry vest/best",
    "V/F": "van/fan vine/fine leave/leaf",
    "F/P": "fan/pan full/pull fast/past",
    "L/R": "light/right lock/rock glass/grass",
    "N/L": "night/light no/low nine/line",
    "N/NG": "thin/thing win/wing sin/sing",
    "S/Z": "sip/zip bus/buzz ice/eyes",
    "S/SH": "see/she sell/shell sip/ship",
    "CH/SH": "chip/ship chair/share chop/shop",
    "JH/CH": "jeep/cheap joke/choke badge/batch",
    "Y/JH": "yet/jet yolk/joke yam/jam",
    "P/B": "pack/back pear/bear cap/cab",
    "T/D": "town/down ten/den seat/seed",
    "K/G": "coat/goat cold/gold back/bag",
}


def _halves(text: str) -> tuple[str, str]:
    first, second = text.split("/")
    return first, second


MINIMAL_PAIRS = {_halves(key): list(map(_halves, own.split())) for key, own in _WORDS.items()}
"""By two phones, which are listed one way round only."""


def minimal_pairs(phone: str, other: str) -> list[tuple[str, str]]:
    """The word with `phone` comes first. Another release's habit may have none."""
    turned = [(second, first) for first, second in MINIMAL_PAIRS.get((other, phone), [])]
    return MINIMAL_PAIRS.get((phone, other), turned)
