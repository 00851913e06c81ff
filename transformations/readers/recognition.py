"""The options by which a format knows next month's file of one supplier, and hardly another's."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from transformations.dates_in_names import undated
from transformations.names import fold

# Enough names to tell one supplier from another, and few enough that a later delivery still has most of them.
IDENTIFYING_COLUMNS = 12


def lasting_spellings(names: Sequence[str]) -> dict[str, str]:
    """How to find each column next month. Of "Price 2026" and "Price 2027", neither can be found."""
    patterns = {name: undated(name) for name in names}
    counts = Counter(map(fold, patterns.values()))
    return {name: pattern for name, pattern in patterns.items() if pattern == name or counts[fold(pattern)] == 1}


def recognizing(names: Sequence[str]) -> dict[str, Any]:
    """Takes all of these columns, under their own names and in their order."""
    lasting = lasting_spellings(names)
    first = next((n for n, name in enumerate(names) if name not in lasting), len(names))
    listed = names[: min(first, IDENTIFYING_COLUMNS)]
    return {"columns": [*({"name": lasting[name]} for name in listed), None], "may_lose_columns": True}
