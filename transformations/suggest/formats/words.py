"""What the names of columns and elements give away, in English, German, French, Dutch, Spanish and Italian."""

from __future__ import annotations

import re
import unicodedata

RECORD = re.compile(
    r".*(?:product|produkt|produit|producto|prodotto|article|artikel|articulo|articolo|item)"
    r"|offer|entry|record|row|datensatz|variant|variante|listing|position|line|book"
)
OWN_CODE = re.compile(
    r"sku|.*(?:art|artikel|article|item|product|produkt|produit|part|material|bestell|customer|kunden|supplier)"
    r"(?:id|aid|pid|no|nr|num|number|nummer|code|ref|reference)|(?:code|ref|reference|no|numero|codigo|codice)"
    r"(?:art|article|produit|articulo|articolo|fournisseur)|id|ref|refciale|reference|referencia|matnr|recordreference"
)
BARCODE = re.compile(r"(?:code)?(?:ean|gtin|upc|isbn|barcode)(?:\d+|code|nr|nummer)?")
ANY_CODE = re.compile(r"id|code|no|nr|num|number|.*nummer|key|ref|sku|artikel|article|item")
FEATURE = re.compile(
    r".*(?:attribut|attribute|feature|property|merkmal|eigenschaft|caracteristique|kenmerk|atributo|attributo)"
    r"|attr|param|parameter|spec|specification|characteristic|option|field|propriete"
)
NAME = re.compile(r".*name|key|label|nom|naam|nombre|nome|libelle|bezeichnung")
VALUE = re.compile(r".*(?:value|wert)|val|valeur|waarde|valor|valore|auspragung")
SENDER = re.compile(r"supplier|sender|vendor|seller|merchant|provider|lieferant|absender|fournisseur|shop|from")
SENDER_NAME = re.compile(r".*name|nom|company|firma|supplier|vendor|lieferant|fournisseur")
KIND = re.compile(r".*(?:type|typ|code|role)|id|lang|language|locale|currency")
# A year or a month in a name will be another in the next delivery.
DATED = re.compile(
    r"(?:19|20)\d\d|\d\d?[./-]\d\d?[./-]\d\d|\b(?:q[1-4]|(?:kw|cw|week) ?\d+)\b|\b(?:jan(?:uary?|vier)?|feb(?:ruary?)?"
    r"|fevrier|mar(?:ch|z|s)|apr(?:il)?|avril|ma[iy]|jun[ei]|juin|jul[iy]|juillet|aug(?:ust)?|aout|sep(?:tember|tembre)?"
    r"|o[ck]t(?:ober|obre)?|nov(?:ember|embre)?|de[cz](?:ember|embre)?)\b"
)


def words(name: str) -> list[str]:
    """Lower case and without accents, split at punctuation and where camelCase has a hump."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain).casefold())


def ends_in(kind: re.Pattern[str], name: str) -> bool:
    last = [word for word in words(name) if not word.isdigit()][-1:]
    return any(map(kind.fullmatch, last))


def mentions(kind: re.Pattern[str], name: str) -> bool:
    return any(map(kind.fullmatch, words(name)))


def is_dated(name: str) -> bool:
    return bool(DATED.search(name) or DATED.search(" ".join(words(name))))


def key_rank(name: str) -> int:
    """How strongly a name says that its column identifies a row, from 0 to 3."""
    whole = "".join(words(name.rpartition("/")[2]))
    return 3 if OWN_CODE.fullmatch(whole) else 2 if BARCODE.fullmatch(whole) else int(ends_in(ANY_CODE, name))
