"""The catalogue's groups, and which products are in them. Those assignments come after all products."""

from __future__ import annotations

from dataclasses import dataclass, field

from transformations.budget import spend
from transformations.readers.bmecat.elements import Language, children, first
from transformations.readers.xml.stream import Element

DEEPEST = 50


@dataclass
class Groups:
    tree: dict[str, tuple[str, str]] = field(default_factory=dict)  # each group's name and parent
    paths: dict[str, str] = field(default_factory=dict)
    changes: dict[str, dict[str, bool]] = field(default_factory=dict)  # by product and group: whether it is in it
    lines: dict[str, int] = field(default_factory=dict)

    def note_group(self, element: Element, language: Language) -> None:
        group = children(element)
        name = "" if element.get("type") == "root" else language.first(group, "GROUP_NAME")
        self.tree[first(group, "GROUP_ID")] = name, first(group, "PARENT_ID")

    def note_assignment(self, element: Element, line: int) -> None:
        entry = children(element)
        sku, is_in = first(entry, "PROD_ID"), element.get("mode", "").strip().lower() != "delete"
        self.changes.setdefault(sku, {})[first(entry, "CATALOG_GROUP_ID")] = is_in
        self.lines.setdefault(sku, line)

    def take_over(self, later: Groups) -> None:
        self.tree |= later.tree
        self.paths |= later.paths
        for sku, changes in later.changes.items():
            self.changes.setdefault(sku, {}).update(changes)
            self.lines.setdefault(sku, later.lines[sku])

    def learn(self, codes: str, paths: str) -> None:
        """From an earlier delivery's cells, since an update does not name the groups again."""
        if codes.count("|") == paths.count("|"):
            self.paths |= dict(zip(codes.split("|"), paths.split("|"), strict=True))

    def of(self, sku: str, earlier: str) -> str:
        """The product's groups after this file's assignments."""
        groups = dict.fromkeys(earlier.split("|"), True) | self.changes.get(sku, {})
        return "|".join([code for code, is_in in groups.items() if code and is_in])

    def named(self, codes: str) -> str:
        return "|".join(map(self._path, codes.split("|"))) if codes else ""

    def _path(self, code: str) -> str:
        """Without the root. A group that the catalogue does not describe goes by its id."""
        if code not in self.paths:
            names: dict[str, str] = {}
            group = code
            while group in self.tree and group not in names and len(names) < DEEPEST:
                names[group], group = self.tree[group]
            self.paths[code] = " > ".join(filter(None, reversed(names.values()))) or code
        spend(len(self.paths[code]))
        return self.paths[code]
