"""A list read as a tree of categories, each with the attributes that its articles need."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.names import Names, fold
from transformations.table.reference import Reference
from transformations.values.vocabulary import JOINER, Vocabulary, synonyms_in, trimmed_column

CODE = "code"
OTHER_NAMES = ("label", "synonym", "etim", "eclass")  # how the names of such columns begin
PATH_MARKS = (" > ", ">", " / ", "/")
MOST_LEVELS = 30
ECLASS = re.compile(r"(\d\d)-?(\d\d)-?(\d\d)-?(\d\d)")


class CategoryTree:
    """`parents`, `labels` and `required` go by code, in the list's order. `required` includes what is inherited."""

    def __init__(self, reference: Reference, list_name: str) -> None:
        self._reference, self._name = reference, list_name
        self._codes = trimmed_column(reference, CODE, list_name)
        parents = trimmed_column(reference, "parent", list_name)
        self.parents: dict[str, str] = {}
        for record, (code, parent) in enumerate(zip(self._codes, parents, strict=True), 1):
            if not code:
                raise Refusal(Message("bad_tree.no_code", list=list_name, record=record))
            if code in self.parents:
                raise Refusal(Message("bad_tree.repeated", list=list_name, code=code))
            self.parents[code] = parent
        known = Names(self.parents)
        for code, parent in self.parents.items():
            if parent and not known.find(parent):
                raise Refusal(Message("bad_tree.no_parent", list=list_name, code=code, parent=parent))
            self.parents[code] = known.find(parent) or ""
        self.labels = {code: label or code for code, label in self._optional("label").items()}
        own = {code: re.split(f"[{JOINER};,]", cell) for code, cell in self._optional("required").items()}
        self.required = {
            code: tuple(dict.fromkeys(name.strip() for each in self.path(code) for name in own[each] if name.strip()))
            for code in self.parents
        }

    @classmethod
    def of(cls, reference: Reference, list_name: str) -> CategoryTree:
        return reference.built("tree", lambda: cls(reference, list_name))

    def path(self, code: str) -> list[str]:
        """The codes from the top down to this one."""
        path = [code]
        while parent := self.parents[path[-1]]:
            if parent in path:
                raise Refusal(Message("bad_tree.cycle", list=self._name, codes=path[path.index(parent) :]))
            if len(path) == MOST_LEVELS:
                raise Refusal(Message("bad_tree.too_deep", list=self._name, code=code, limit=MOST_LEVELS))
            path.append(parent)
        return path[::-1]

    def path_in_words(self, code: str) -> str:
        return " > ".join(self.labels[each] for each in self.path(code))

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self._codes, self._synonyms())

    def _synonyms(self) -> Iterator[tuple[str, str]]:
        for name in self._reference.names:
            if fold(name).startswith(OTHER_NAMES):
                for spelling, code in synonyms_in(trimmed_column(self._reference, name, self._name), self._codes):
                    yield spelling, code
                    if fold(name).startswith("eclass") and (parts := ECLASS.fullmatch(spelling)):
                        yield from ((mark.join(parts.groups()), code) for mark in ("", "-"))
        for code in (code for code, parent in self.parents.items() if parent):
            labels = [self.labels[each] for each in self.path(code)]
            yield from ((mark.join(labels), code) for mark in PATH_MARKS)

    def _optional(self, column: str) -> dict[str, str]:
        if not Names(self._reference.names).find(column):
            return dict.fromkeys(self._codes, "")
        return dict(zip(self._codes, trimmed_column(self._reference, column, self._name), strict=True))
