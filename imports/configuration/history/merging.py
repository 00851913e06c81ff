"""Joins two people's changes to one document, if they touch different settings."""

from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

from imports.configuration.history.documents import exact

ABSENT = "\0"  # no configuration can hold this


class Overlap(Exception):
    """Both changed the same setting, so only a person can choose."""


def merged(opened: Any, theirs: Any, mine: Any) -> Any:
    if exact(theirs) in (exact(opened), exact(mine)):
        return mine
    if exact(mine) == exact(opened):
        return theirs
    sides = (opened, theirs, mine)
    if all(isinstance(side, list) for side in sides):
        return _merged_list(*sides)
    # Another type gives the other options another meaning.
    if all(isinstance(side, dict) for side in sides) and len({_type_of(side) for side in sides}) == 1:
        joined = {key: merged(*(side.get(key, ABSENT) for side in sides)) for key in {**mine, **theirs}}
        return {key: value for key, value in joined.items() if value != ABSENT}
    raise Overlap


def _merged_list(opened: list[Any], theirs: list[Any], mine: list[Any]) -> list[Any]:
    edits = dict(_edits(opened, theirs))
    for (start, end), entries in _edits(opened, mine):
        other = edits.get((start, end), entries)
        if exact(other) != exact(entries):
            if end - start != 1 or not _are_one_entry(opened[start:end], other, entries):
                raise Overlap
            entries = [merged(opened[start], other[0], entries[0])]
        edits[start, end] = entries
    joined, done = [], 0
    for (start, end), entries in sorted(edits.items()):
        if start < done:
            raise Overlap
        joined += opened[done:start] + entries
        done = end
    joined += opened[done:]
    # Both may have added or moved the same entry, to different places. A step must not run twice for that.
    most = Counter(map(exact, theirs)) | Counter(map(exact, mine))
    if any(count > max(most[entry], 1) for entry, count in Counter(map(exact, joined)).items()):
        raise Overlap
    return joined


def _edits(before: list[Any], after: list[Any]) -> Iterator[tuple[tuple[int, int], list[Any]]]:
    """Each changed stretch of `before`, with what took its place. An entry that was only edited is a stretch."""
    for what, start, end, first, last in _opcodes(before, after, exact):
        old, new = before[start:end], after[first:last]
        for kind, i, j, k, m in [] if what == "equal" else _opcodes(old, new, _identity):
            if kind == "equal":
                yield from (((start + i + n, start + i + n + 1), [new[k + n]]) for n in range(j - i))
            else:
                yield (start + i, start + j), new[k:m]


def _opcodes(before: list[Any], after: list[Any], key: Any) -> list[Any]:
    return SequenceMatcher(None, [*map(key, before)], [*map(key, after)], autojunk=False).get_opcodes()


def _are_one_entry(*stretches: list[Any]) -> bool:
    return all(len(found) == 1 for found in stretches) and len({_identity(found[0]) for found in stretches}) == 1


def _identity(entry: Any) -> str:
    return exact([entry.get("name"), entry.get("type")] if isinstance(entry, dict) else entry)


def _type_of(options: dict[str, Any]) -> str:
    return exact([options.get("type"), options.get("file_type")])
