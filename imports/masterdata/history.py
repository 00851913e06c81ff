"""A list's settings as one document, for its history. Its records are no part of it."""

from typing import Any

from django.utils.translation import gettext as _

from imports.configuration.history.documents import Document, Documents
from imports.configuration.history.recording import track
from imports.configuration.history.steps import track_steps, write_steps
from imports.configuration.steps import steps_of
from imports.masterdata.models import ListStep, MasterDataList


class ListDocuments(Documents):
    def of(self, row: Any) -> Document:
        return super().of(row) | {"steps": steps_of(row)}

    def write(self, row: Any, document: Document) -> list[str]:
        is_new = row._state.adding
        super().write(row, {key: value for key, value in document.items() if key != "steps"})
        write_steps(row, document)
        return [_("Only the settings came along. The list has no records until its next import.")] if is_new else []


LISTS = ListDocuments(
    MasterDataList,
    {"name": str, "list_type": str, "config": dict, "steps": list, "mode": str, "key": list, "hold_percent": int},
)


def track_lists() -> None:
    track(LISTS)
    track_steps(LISTS, ListStep)
