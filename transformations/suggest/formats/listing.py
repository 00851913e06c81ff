"""The entries that a proposed format lists for the columns of one sheet or CSV file."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from transformations.dates_in_names import without_date
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.names import fold
from transformations.readers.recognition import IDENTIFYING_COLUMNS, lasting_spellings
from transformations.suggest.formats.choices import SheetChoice
from transformations.suggest.formats.pairs import columns_of

UNNAMED = re.compile(r"Column [A-Z]+")
Json = dict[str, Any]


def lasting_names(names: Sequence[str]) -> dict[str, str]:
    """New names for the columns with a date in theirs, so that the steps find them next month too."""
    plain = {name: without_date(name) for name, spelling in lasting_spellings(names).items() if spelling != name}
    uses = Counter(map(fold, [*names, *plain.values()]))
    return {name: new for name, new in plain.items() if new and uses[fold(new)] == 1}


def column_entries(
    names: Sequence[str], choice: SheetChoice, needed: Collection[str], *, all_of_them: bool
) -> list[Json | None]:
    """Lists the first columns, by which files are recognized, and leaves the rest to the wildcard where it can."""
    pairs, left_out = choice.pairs or [], set(choice.left_out or ())
    paired, lasting = columns_of(pairs, names), lasting_spellings(names)
    kept = [name for name in names if name not in left_out and name not in paired]
    if not kept:
        raise Refusal(Message("tick_a_column.of_sheet", name=choice.name) if choice.name else Message("tick_a_column"))
    takes_rest = not left_out - paired
    listed = set(kept)
    if takes_rest:
        wanted = {*needed, *choice.renamed}
        named = {name for name in kept if not UNNAMED.fullmatch(name)} or listed
        stable = [name for name in kept if name in wanted or (name in lasting and name in named)]
        # Listing all columns before a wanted one keeps the file's order.
        last = max((position for position, name in enumerate(stable, 1) if name in wanted), default=0)
        listed = set(stable if all_of_them else stable[: max(last, IDENTIFYING_COLUMNS)])

    entries: list[Json | None] = []
    taken = set[str]()
    for name in kept:
        if (new := choice.renamed.get(name, name)) in taken:
            raise Refusal(Message("column_named_twice", name=new))
        taken.add(new)
        spelling = lasting.get(name, name)
        if name in listed:
            entries.append({"name": spelling} if new == name else {"name": new, "value_from": spelling})
        elif None not in entries:
            entries.append(None)
    if takes_rest and None not in entries:
        entries.append(None)
    return entries + [pair.model_dump() for pair in pairs]
