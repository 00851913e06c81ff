"""What differs between two documents, in words: "Step 2 (normalization) › Fields › price › Decimals"."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from imports.columns import storable
from imports.configuration.editor import wording
from imports.configuration.history.documents import exact

VISIBLE = str.maketrans("\t\n\r", "⇥↵␍")
USERS_KEYS = ("values", "columns", "replace_nan")  # the keys under these are data, not names of options
UNLABELLED = ("params", "config", "steps")


@dataclass(frozen=True)
class Difference:
    labels: tuple[str, ...]
    what: Literal["added", "removed", "changed", "moved"]
    before: str = ""
    after: str = ""
    removed_step: int | None = None  # its position in the earlier document

    @property
    def place(self) -> str:
        return storable(" › ".join(self.labels))


def differences(before: Any, after: Any, labels: tuple[str, ...] = (), key: str = "") -> Iterator[Difference]:
    if exact(before) == exact(after):
        return
    if isinstance(before, dict) and isinstance(after, dict):
        for name in {**before, **after}:
            is_option = key not in USERS_KEYS
            inner = labels if is_option and name in UNLABELLED else (*labels, _label(name) if is_option else name)
            old, new = before.get(name), after.get(name)
            if name in before and name in after:
                yield from differences(old, new, inner, name)
            elif isinstance(old or new, list | dict) and (old or new):  # an option's entries are shown one by one
                empty = type(old or new)()
                yield from differences(old or empty, new or empty, inner, name)
            elif name in after:
                yield Difference(inner, "added", after=describe(new))
            else:
                yield Difference(inner, "removed", before=describe(old))
    elif isinstance(before, list) and isinstance(after, list):
        yield from _list_differences(before, after, labels, key)
    else:
        yield Difference(labels, "changed", describe(before), describe(after))


def _list_differences(before: list[Any], after: list[Any], labels: tuple[str, ...], key: str) -> Iterator[Difference]:
    """An entry is paired with an equal one, or else with the next of the same name or type."""
    partners: dict[int, int] = {}
    for identity in (exact, _name):
        paired = set(partners.values())
        free: dict[str, list[int]] = {}
        for old, entry in enumerate(before):
            if old not in paired:
                free.setdefault(identity(entry), []).append(old)
        for new, entry in enumerate(after):
            if new not in partners and (waiting := free.get(identity(entry))):
                partners[new] = waiting.pop(0)

    def place(entry: Any, position: int) -> tuple[str, ...]:
        if key == "steps":
            return (*labels, _("Step {number} ({type})").format(number=position + 1, type=_name(entry)))
        name = _name(entry) or _("No. {number}").format(number=position + 1)
        return (*labels, name) if isinstance(entry, dict) else labels

    for old in sorted(set(range(len(before))) - set(partners.values())):
        step = old if key == "steps" else None
        yield Difference(place(before[old], old), "removed", describe(before[old]), removed_step=step)
    for new, entry in enumerate(after):
        if new in partners:
            yield from differences(before[partners[new]], entry, place(entry, new))
        else:
            yield Difference(place(entry, new), "added", after=describe(entry))
    order = [partners[new] for new in sorted(partners)]
    if order != sorted(order):
        old_order, new_order = (", ".join(_name(before[i]) or "…" for i in found) for found in (sorted(order), order))
        yield Difference(
            (*labels, _("Order of the steps") if key == "steps" else _("Order")), "moved", old_order, new_order
        )


def describe(value: Any) -> str:
    return "\n".join(_lines(value))


def _lines(value: Any) -> list[str]:
    """An outline: an object's plain settings share a line, and its lists follow with a line for each entry."""
    if _is_plain(value):
        return [_plain(value)]
    if isinstance(value, list):
        return [("  " if number else "• ") + line for entry in value for number, line in enumerate(_lines(entry))]
    plain = ", ".join(f"{key}: {_plain(inner)}" for key, inner in value.items() if _is_plain(inner))
    nested = [line for key, inner in value.items() if not _is_plain(inner) for line in (f"{key}:", *_lines(inner))]
    return [storable(line) for line in (plain, *nested) if line]


def _is_plain(value: Any) -> bool:
    inside = value if isinstance(value, list) else [value]
    return not any(entry and isinstance(entry, dict) for entry in inside)


def _plain(value: Any) -> str:
    if isinstance(value, list) and value:
        return ", ".join(f"({_plain(entry)})" if isinstance(entry, list) else _plain(entry) for entry in value)
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, str):
        return f"“{storable(value).translate(VISIBLE)}”"
    return _("none") if value in ([], {}) else json.dumps(value)


def _name(entry: Any) -> str:
    return str(entry.get("name") or entry.get("type") or "") if isinstance(entry, dict) else describe(entry)


def _label(key: str) -> str:
    return pgettext("option", wording.spelt_out(key))
