"""A list's settings as one document, for its history. Its records are no part of it."""

from typing import Any

from imports.configuration.history.documents import Document, Documents
from imports.masterdata.models import MasterDataList


class ListDocuments(Documents):
    def write(self, row: Any, document: Document) -> list[str]:
        is_new = row._state.adding
        super().write(row, document)
        return ["Only the settings came along. The list has no records until its next import."] if is_new else []


LISTS = ListDocuments(
    MasterDataList, {"name": str, "list_type": str, "config": dict, "mode": str, "key": list, "hold_percent": int}
)
