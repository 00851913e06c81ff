"""Words a fault for the supplier: their column, and what to do. A cause that is not listed here is never told."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from decimal import Decimal, InvalidOperation
from typing import Any

from transformations.messages.message import Message
from transformations.names import quote
from transformations.options import rules

EMPTY = ("required_empty", "not_in_list.empty", "empty_key.rejected", "missing_attribute", "awaits_category.no_text")
REPEATS = ("shared_key", "repeated_key")
OF_WHOLE_ROWS = {
    "broken_quote": "mend.row.quote",
    "row_too_long": "mend.row.too_long",
    "cut_off": "mend.row.cut_off",
    "unknown_article": "mend.row.unknown_article",
}
ADVICE = {
    "not_a_number": "mend.number",
    "not_a_number.needed": "mend.number",
    "too_many_digits": "mend.number",
    "not_whole": "mend.whole",
    "division_by_zero": "mend.not_zero",
    "not_a_date": "mend.date",
    "not_a_date.stated": "mend.date.like_others",
    "not_a_boolean": "mend.boolean",
    "not_a_url": "mend.url",
    "not_a_url.several": "mend.url",
    "not_a_measure": "mend.measure",
    "not_a_measure.range": "mend.measure",
    "not_a_measure.no_unit": "mend.measure",
    "not_a_measure.unknown_unit": "mend.measure.unit",
    "not_a_measure.unclear_unit": "mend.measure.unit",
    "not_a_measure.other_kind": "mend.measure.other_kind",
    "not_listed": "mend.listed",
    "not_a_gtin.length": "mend.gtin.length",
    "not_a_gtin.check_digit": "mend.gtin.check_digit",
    "not_a_gtin.shortened": "mend.shortened",
    "shortened_by_excel": "mend.shortened",
    "not_unique": "mend.unique",
    "not_unique.among_articles": "mend.unique",
    "missing_picture": "mend.picture",
    "missing_picture.of_article": "mend.picture.of_article",
    "unclear_picture": "mend.picture.unclear",
    "repeated_variant": "mend.variant.repeated",
    "repeated_variant.live": "mend.variant.repeated",
    "variants_differ": "mend.variant.differs",
    "variants_differ.live": "mend.variant.differs",
    "pattern_mismatch": "mend.form",
    "too_short": "mend.too_short",
    "too_long": "mend.too_long",
    "too_small": "mend.too_small",
    "too_large": "mend.too_large",
}
# A limit is for the value after the steps. Beside a converted one it would mislead, and give the conversion away.
WITHOUT_LIMIT = {
    "too_short": "mend.too_short.converted",
    "too_long": "mend.too_long.converted",
    "too_small": "mend.too_small.converted",
    "too_large": "mend.too_large.converted",
}


def as_said_by(rule: rules.Rule) -> Message:
    """The cause that a rule gives if it has no words of its own."""
    about = {"name": "", "value": ""}
    match rule:
        case rules.Unique():
            return Message("not_unique", other="", **about)
        case rules.Matches():
            return Message("pattern_mismatch", pattern="", **about)
        case rules.IsIn(values=values):
            return Message("not_listed", allowed=values, **about)
        case rules.MinLength(threshold=length) | rules.MaxLength(threshold=length):
            return Message("too_short" if isinstance(rule, rules.MinLength) else "too_long", length=length, **about)
        case rules.MinValue(threshold=bound) | rules.MaxValue(threshold=bound):
            return Message("too_small" if isinstance(rule, rules.MinValue) else "too_large", bound=bound, **about)
    return Message("rule_failed", expression="", **about)


def reason_for(cause: Message, values: Mapping[str, str], details: Mapping[str, str]) -> Message:
    """`values` are the supplier's, by their own names. `details` are the fault's, and are compared but not shown."""
    if cause.key in OF_WHOLE_ROWS:
        return Message(OF_WHOLE_ROWS[cause.key])
    if cause.key == "missing_attribute" and not values:
        return Message("mend.row.attribute", name=cause.params["name"])
    about: dict[str, Any] = {"names": list(values), "count": len(values)}
    if cause.key in EMPTY or not "".join(values.values()).strip():
        return Message("mend.empty", **about)
    if cause.key in REPEATS:
        return Message("mend.repeated", row=details.get("other_row", "?"), **about)
    if cause.key == "rule_failed":
        return Message("mend.together" if len(values) > 1 else "mend.not_accepted", **about)
    if cause.key in WITHOUT_LIMIT and not _is_as_supplied(list(values.values()), details.get("value", "")):
        return Message(WITHOUT_LIMIT[cause.key], **about)
    limits = {name: cause.params[name] for name in ("allowed", "length", "bound", "wanted") if name in cause.params}
    return Message(ADVICE[cause.key], **about, **limits)


def _is_as_supplied(values: Sequence[str], checked: str) -> bool:
    if len(values) > 1:
        return False
    try:
        return Decimal(values[0].replace(",", ".")) == Decimal(checked.strip('"'))
    except InvalidOperation:
        return checked in (quote(values[0]), quote(values[0].strip()))
