"""A product's features with their units, its classes, and the variants that can be ordered."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from transformations.readers.bmecat.elements import Children, children, every, first, inside, name_of
from transformations.readers.bmecat.header import Header
from transformations.readers.xml.stream import Element

NUMBER = re.compile(r"[+-]?[0-9]+(?:[.,][0-9]+)?")
NOT_APPLICABLE = "-"  # ETIM's mark, which takes no unit
CLASS_COLUMNS = {"ETIM": "etim_class", "DYNAMIC": "etim_class", "ECLASS": "eclass_class", "ECL@SS": "eclass_class"}


@dataclass
class Varying:
    """A feature that the buyer chooses."""

    order: int
    position: int  # among the product's features
    options: list[tuple[str, str]]  # each value, and what it adds to the article number


@dataclass
class Features:
    header: Header
    names: list[str] = field(default_factory=list)
    values: list[str] = field(default_factory=list)
    units: list[str] = field(default_factory=list)
    varying: list[Varying] = field(default_factory=list)
    cells: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, product: Children, header: Header) -> Features:
        features, systems, groups = cls(header), [], []
        for block in map(children, product.get("PRODUCT_FEATURES", ())):
            system, group = first(block, "REFERENCE_FEATURE_SYSTEM_NAME"), first(block, "REFERENCE_FEATURE_GROUP_ID")
            systems.append(system)
            groups.append(group)
            column = CLASS_COLUMNS.get(re.split("[^A-Z@]", system.upper())[0])
            if column and group:
                features.cells.setdefault(column, group)
            for element in (*block.get("FEATURE", ()), *inside(block, "FEATURE_GROUP").get("FEATURE", ())):
                features.add(element, column == "etim_class")
        joined = {
            "classification_systems": systems,
            "classification_groups": groups,
            "feature_names": features.names,
            "feature_units": features.units,
        }
        features.cells |= {name: "|".join(parts) for name, parts in joined.items() if any(parts)}
        features.varying.sort(key=lambda varying: varying.order)
        return features

    def add(self, element: Element, is_etim: bool) -> None:
        parts = element[:]
        # Nearly every feature is a name, a value and perhaps a unit, and most of a catalogue is features.
        if 1 < len(parts) < 4 and name_of(parts[0].tag) == "FNAME" and name_of(parts[1].tag) == "FVALUE":
            last = name_of(parts[2].tag) if len(parts) == 3 else "FORDER"
            if last in ("FUNIT", "FORDER") and not len(parts[1]):
                value, unit = (parts[1].text or "").strip(), (parts[2].text or "").strip() if last == "FUNIT" else ""
                self.names.append((parts[0].text or "").strip())
                self.values.append(_with_unit(value, unit) if unit else value)
                self.units.append(unit)
                return
        self._add_any(children(element), is_etim)

    def _add_any(self, feature: Children, is_etim: bool) -> None:
        header, reference = self.header, first(feature, "FT_IDREF")
        if "FTEMPLATE" in feature:
            name, unit = header.name_and_unit(inside(feature, "FTEMPLATE"))
        else:
            name, unit = header.features.get(reference) or (reference, "")
        unit = first(feature, "FUNIT") or unit
        if variants := inside(feature, "VARIANTS"):
            options = [
                (self._value(variant, unit, is_etim), first(variant, "SUPPLIER_PID_SUPPLEMENT"))
                for variant in map(children, variants.get("VARIANT", ()))
            ]
            order = first(variants, "VORDER")[:9]
            if options:
                self.varying.append(Varying(int(order) if order.isdecimal() else 0, len(self.names), options))
        self.names.append(header.language.first(feature, "FNAME") or name)
        self.values.append(self._value(feature, unit, is_etim))
        self.units.append(unit)
        for nested in feature.get("FEATURE", ()):
            self.add(nested, is_etim)

    def _value(self, feature: Children, unit: str, is_etim: bool) -> str:
        values = self.header.language.every(feature, "FVALUE") or [
            self.header.values.get(reference) or reference for reference in every(feature, "VALUE_IDREF")
        ]
        # ECLASS values are codes such as 0173-1#07-BAA194#001, with their words beside them.
        if len(values) == 1 and values[0].count("#") == 2:
            values = [self.header.language.first(feature, "FVALUE_DETAILS") or values[0]]
        # ETIM gives a feature two values only if it is a range.
        if len(values) == 2 and (
            first(feature, "FVALUE_TYPE") == "range" or (is_etim and all(map(NUMBER.fullmatch, values)))
        ):
            values = ["..".join(dict.fromkeys(values))]
        return "|".join([_with_unit(value, unit) for value in values if value])


def _with_unit(value: str, unit: str) -> str:
    return f"{value} {unit}" if unit and value and value != NOT_APPLICABLE else value
