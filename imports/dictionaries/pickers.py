"""The options that a page's pickers offer. Each list is sent once, however many values it is for."""

from typing import Any

from imports.accounts.access import Ability, Visitor, may
from imports.dictionaries.options import Options


class Pickers:
    def __init__(self, user: Visitor) -> None:
        self.user = user
        self.offered: list[Options] = []

    def number(self, options: Options) -> int | None:
        """None for someone who may not choose."""
        if not may(self.user, Ability.CONFIGURE, options.master_list.organization_id):
            return None
        if options not in self.offered:
            self.offered.append(options)
        return self.offered.index(options)

    def as_json(self) -> list[dict[str, Any]]:
        return [
            {
                "isTree": each.field.is_tree,
                "options": [(code, label, each.listed.hints.get(code, "")) for code, label in each.labels.items()],
            }
            for each in self.offered
        ]
