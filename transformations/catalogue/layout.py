"""Which of a project's fields hold the GTIN, the manufacturer's number, the price and what the price is for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from transformations.names import Names, fold
from transformations.options.articles import Guard
from transformations.options.steps import NormalizationStep, Step
from transformations.options.variants import variants_in
from transformations.values.meanings import read_name, spelling

# What the organization pays comes first.
PRICES = (
    "net_customer_price",
    "purchase_price",
    "net_price",
    "price",
    "net_list_price",
    "list_price",
    "gross_price",
)
TERMS = ("currency", "price_unit", "order_unit", "unit", "sales_unit")


@dataclass(frozen=True)
class Layout:
    columns: tuple[str, ...]
    key: tuple[str, ...]
    title: str | None
    gtin: str | None
    number: str | None  # the manufacturer's
    manufacturer: str | None
    price: str | None
    terms: tuple[str, ...]  # only prices that agree in all of these can be compared
    parent: str | None = None  # the code of a variant's product
    axes: tuple[str, ...] = ()

    @classmethod
    def of(cls, columns: Sequence[str], key: Sequence[str], steps: Sequence[Step], guards: Sequence[Guard]) -> Layout:
        names, types = Names(columns), _field_types(steps)
        meant = {name: found.key if (found := read_name(name, as_target=True).meaning) else "" for name in columns}
        guarded = {name: guard.has_limits for guard in guards if (name := names.find(guard.column))}

        def meaning(*keys: str, among: Sequence[str] = columns) -> list[str]:
            return [name for wanted in keys for name in among if meant[name] == wanted]

        def first(*choices: Sequence[str]) -> str | None:
            return next((name for choice in choices for name in choice), None)

        limited = [name for name, has_limits in guarded.items() if has_limits]
        typed_gtin = [name for name in columns if types.get(fold(name)) == "gtin" and meant[name] != "gln"]
        gtin = first(meaning("ean", among=typed_gtin), typed_gtin, meaning("ean"))
        price = first(meaning(*PRICES, among=limited), meaning("", among=limited), meaning(*PRICES))
        # A field of unknown meaning whose every change is guarded is most likely a unit or a currency.
        watched = [name for name in meaning("") if guarded.get(name) is False and name not in (gtin, price)]
        kinds = [name for name in columns if spelling(name) == "pricetype"]
        parent, axes = variants_in(steps) or ("", [])
        return cls(
            tuple(columns),
            tuple(names.find(name) or name for name in key),
            first(meaning("title", "name", "description")),
            gtin,
            first(meaning("manufacturer_sku")),
            first(meaning("manufacturer", "brand")),
            price,
            tuple(dict.fromkeys([*meaning(*TERMS), *kinds, *watched])),
            names.find(parent),
            tuple(filter(None, map(names.find, axes))),
        )

    @property
    def main_columns(self) -> list[str]:
        """Those that tell an offer from the others."""
        named = (*self.key, self.title, self.gtin, self.manufacturer, self.number, self.price, *self.terms)
        return list(dict.fromkeys(filter(None, named)))


def _field_types(steps: Sequence[Step]) -> dict[str, str]:
    """By folded name. The last step that gives a field a type decides."""
    fields = (field for step in steps if isinstance(step, NormalizationStep) for field in step.fields)
    return {fold(field.name): field.type for field in fields if field.type}
