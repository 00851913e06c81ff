"""The titles in which what looks like a measure is something else: a model, a size, a rate, or half of a measure."""

from __future__ import annotations

import re
from functools import cache

import pyarrow.compute as pc

from transformations.table import arrays
from transformations.table.arrays import Mask, Text

N = "[0-9][0-9.,]*"
SIDE = rf"{N} ?[whdlbt] ?"
PROCESSOR = r"(?i)\b(?:cpu|pro[cz]ess(?:o|eu)r|xeon|ryzen|athlon|core i[3579])\b"
PHONE_SERIES = r"(?:alcatel|one ?touch|oneplus|honor|redmi(?: note)?|pixel|nokia|iphone|xperia|zenfone|meizu|realme)"
PHONE = r"\b(?:(?:smart|mobile ?|cell ?)phone|mobiltelefon|sim[ -]?free|dual[ -]?sim|alcatel)\b"
APPLIANCE = (
    r"fridge|freezer|refrigerator|dishwasher|washing machine|washer dryer|tumble dryer|k(?:ü|ue)hl(?:schrank|ger)"
    r"|gefrier|geschirrsp|waschmaschine|(?:wasch|wäsche)trockner|lave-(?:linge|vaisselle)|réfrigérateur|congélateur"
    r"|\beek\b|energie(?:effizienz)?klasse|energy (?:class|rating)"
)
IN_CAPITALS = r"^\P{Ll}*$"
# A series' letters, and then a long number that is not round: MWG 2281 H, i7 4785T.
SERIES = r"\b(?:[a-z]{2,3}|[a-z]{1,2}[0-9]|[a-z]?[b-df-hj-np-tv-xz]{3,4})"
MODEL = rf"(?i)(?:{SERIES} |\b[1-9])[1-9][0-9]{{2,}}[1-46-9] ?<unit>\b"


def _beside(words: str, measure: str) -> str:
    return f"(?i)(?:{words}).*{measure}|{measure}.*(?:{words})"


# For each kind: the unit as it is spelt in the title, and the titles in which it is no such unit.
LOOKALIKES = {
    "length": [
        ('"', r"""(?:^|[ (])"\pL|[0-9]['’′] ?[0-9]"""),
        ("“", "„"),
        ("m", r"[0-9] m\. ?\pL|[0-9] m [²³]|[0-9] ?m [1-9][0-9](?: ?cm\b|$)|[0-9] ?m cache"),
        ("M", r"\b3M\b"),
        ("NM", ""),
        ("(?i)ft|feet|foot", rf"(?i)<unit>\.? {N} ?(?:in|\")"),
    ],
    "mass": [
        ("G", r"\b[2-5]G\b"),
        ("g", r"^\P{Lu}*\b[2-5]g\b\P{Lu}*$"),
        ("[gG]", r"(?i)\b[2-5]g[ /](?:lte|wlan|wi-?fi|router|smartphone|phone|handy|sim)\b"),
        ("[gG]", r"(?i)\bf/?[0-9][0-9.,]*(?:[- ][0-9.,]+)?g\b"),  # a lens
        ("[gG]", PROCESSOR),
        # No phone weighs 16 g or 2008 g.
        ("[gG]", _beside(PHONE, r"(?:^| )(?:[12]?[0-9]|[0-9]{4,})(?:[.,][0-9]+)?g\b")),
        ("(?i)gr", r"[0-9] (?:Gr|GR)\.? ?(?:[0-9]|X*[SML]\b)"),  # a size
        ("t", r"[0-9]{3} ?t\b|[0-9] t-\pL|[0-9]tx"),
        ("(?i)kg", rf"(?i)[0-9] ?kg {N} ?g\b"),
        ("(?i)lbs?", rf"(?i)<unit>\.? {N} ?oz\b"),
    ],
    "volume": [("[lL]", rf"(?i)\b(?:w[2-4][0-9]|[2-4][0-9]w)[ /]+[23][0-9]l\b|{PROCESSOR}")],
    "current": [
        ("A", r"\b(?:DIN|ISO|EN) ?[-0-9]+ A\b|(?i:\b(?:[ck]at|[ck]lasse?)\.? ?[0-9]A\b)|[0-9] A [0-6]$"),
        ("A", _beside(APPLIANCE, r"(?:[0-9] |[0-9]{3})A\b")),  # an energy class
        ("A", r"(?i)[0-9] ?A (?:rated|series)\b|[0-9]{3}[1-9] ?A\b"),
        ("(?i)ma", r"(?i)[0-9] ?max\b"),
    ],
    "voltage": [
        ("[vV]", r"(?i)\b[12][.,][0-9] (?:[a-z]{1,3}i )?(?:8|16)v\b"),
        ("MV", IN_CAPITALS),
    ],  # an engine's valves
    "power": [
        ("[wW]", r"(?i)\b[2-4][0-9]w[ /]+[23][0-9]l\b"),  # of trousers
        ("[wW]", r"(?i)(?:öl|\boil|\bhuile|\bsae)\b.*\b[0-9]?[05]w [2-9]0\b"),
        ("MW", IN_CAPITALS),
    ],
    "time": [("(?i)h|hrs?|std", rf"(?i)<unit>\.? {N} ?min"), ("h", r"/ ?24 ?h\b")],
    "temperature": [("[kK]", PROCESSOR)],
    "torque": [("nm", PROCESSOR)],
}
OF_ANY_KIND = [
    ("(?i)[vwhlkant]|ms|kn|db|pc", MODEL),
    ("(?i)[vgalth]", rf"(?i)\b{PHONE_SERIES} {N}<unit>\b"),
    ("(?i)[lt]", _beside(PHONE, r"[0-9]<unit>\b")),
    ("(?i)[whlt]", rf"(?i)\b{SIDE}[x×] ?{N} ?(?:[whdlbt]\b|\.[whd]\b)"),  # 85h x 55w
    (".*", r"[0-9] ?<unit> (?:/ ?|(?:pro|per|je|par) )(?:[cqk]?m[23]?|s|h|min|l|kg)\b"),
]


def are_lookalikes(titles: Text, spelt: Text, kind: str) -> Mask:
    """`spelt` is the unit that was found in each title."""
    found = arrays.filled(spelt).copy()
    for spelling in filter(None, pc.unique(spelt).to_pylist()):
        rows = arrays.as_mask(pc.equal(spelt, spelling))
        found[rows] = arrays.found(arrays.kept(titles, rows), _pattern(spelling, kind))
    return found


@cache
def _pattern(spelling: str, kind: str) -> str:
    own = [titles for units, titles in (*LOOKALIKES.get(kind, ()), *OF_ANY_KIND) if re.fullmatch(units, spelling)]
    unit = re.sub(r"[()^.]", r"\\\g<0>", spelling)
    return "|".join(f"(?:{titles.replace('<unit>', unit)})" for titles in own)
