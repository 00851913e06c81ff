"""The standard job in petl: petl_job.py IN OUT."""

import re
import sys

import petl

SPACES, SENTENCE, TARIFF = re.compile(" {2,}"), re.compile(r"(^|[.?!]\s+)(\S)"), re.compile(r"^(\d{8})(\d{2})$")
seen: set[str] = set()


def is_first(sku: str) -> bool:
    first = sku not in seen
    seen.add(sku)
    return first


changes = {
    "description": lambda text: SENTENCE.sub(lambda m: m[1] + m[2].upper(), SPACES.sub(" ", text.strip())),
    "ean": lambda text: text.zfill(13),
    "tariff": lambda text: TARIFF.sub(r"\1", text),
    "brand": str.upper,
    "price": lambda text: round(float(text) * 1.07, 4),
}
petl.fromcsv(sys.argv[1], "utf-8").select("sku", is_first).convert(changes).tocsv(sys.argv[2], "utf-8")
