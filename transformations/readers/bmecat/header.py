"""What a catalogue says once for all its products: the header's defaults, and the names behind codes."""

from __future__ import annotations

from dataclasses import dataclass, field

from transformations.readers.bmecat.elements import Children, Language, children, every, first, inside, text


@dataclass
class Header:
    language: Language
    languages: list[str] = field(default_factory=list)
    territories: list[str] = field(default_factory=list)
    currency: str = ""
    media_root: str = ""
    price_factor: str = ""
    valid_from: str = ""
    valid_until: str = ""
    country_of_origin: str = ""
    supplier: str = ""
    areas: dict[str, list[str]] = field(default_factory=dict)
    parties: dict[str, str] = field(default_factory=dict)
    # From the catalogue's classification systems, by their ids.
    features: dict[str, tuple[str, str]] = field(default_factory=dict)  # the name and the unit
    values: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, found: Children, wanted_language: str | None) -> Header:
        catalogue = inside(found, "CATALOG")
        offered = catalogue.get("LANGUAGE") or catalogue.get("LOCALE") or []
        default = [each for each in offered if each.get("default", "").lower() in ("true", "1")] or offered
        language = Language(wanted_language or "", text(default[0]) if default else "")
        header = cls(language, [text(each) for each in offered])
        for area in map(children, inside(found, "AREAS").get("AREA", ())):
            header.areas[first(area, "AREA_ID")] = every(inside(area, "TERRITORIES"), "TERRITORY")
        for party in map(children, inside(found, "PARTIES").get("PARTY", ())):
            header.parties |= dict.fromkeys(every(party, "PARTY_ID"), language.first(inside(party, "ADDRESS"), "NAME"))
        header.territories = header.territories_in(catalogue)
        header.currency, header.media_root = first(catalogue, "CURRENCY"), language.first(catalogue, "MIME_ROOT")
        header.price_factor = first(catalogue, "PRICE_FACTOR")
        header.valid_from, header.valid_until = period(catalogue)
        header.country_of_origin = first(catalogue, "COUNTRY_OF_ORIGIN")
        supplier = first(found, "SUPPLIER_IDREF") or first(catalogue, "SUPPLIER_IDREF")
        header.supplier = first(inside(found, "SUPPLIER"), "SUPPLIER_NAME") or header.party(supplier)
        return header

    def party(self, reference: str) -> str:
        return self.parties.get(reference) or reference

    def territories_in(self, found: Children) -> list[str]:
        areas = every(inside(found, "AREA_REFS"), "AREA_IDREF")
        codes = every(found, "TERRITORY") + [code for area in areas for code in self.areas.get(area, [area])]
        return [code.upper() for code in codes if code]

    def note_feature(self, template: Children) -> None:
        self.features[first(template, "FT_ID")] = self.name_and_unit(template)

    def note_value(self, allowed: Children) -> None:
        self.values[first(allowed, "ALLOWED_VALUE_ID")] = self.language.first(allowed, "ALLOWED_VALUE_NAME")

    def name_and_unit(self, template: Children) -> tuple[str, str]:
        content = inside(template, "FEATURE_CONTENT")
        name = self.language.first(template, "FT_NAME") or first(template, "FT_ID")
        return name, first(content, "FT_UNIT") or first(content, "FT_UNIT_IDREF")


def period(found: Children) -> tuple[str, str]:
    start, end = first(found, "VALID_START_DATE"), first(found, "VALID_END_DATE")
    if "DATETIME" not in found:
        return start, end
    days = {each.get("type"): first(children(each), "DATE") for each in found["DATETIME"]}
    return start or days.get("valid_start_date", ""), end or days.get("valid_end_date", "")
