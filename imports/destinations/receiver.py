"""What the system at a destination may have by now."""

import shutil
from dataclasses import replace

from django.core.files.storage import default_storage
from pydantic import BaseModel

from imports.catalogue.models import assortment
from imports.files import storage
from transformations.catalogue.pushing import Keyed


class Kept(BaseModel, frozen=True):
    """A version of a supplier or list. The destination has a copy, since retention or a deletion may take it away."""

    folder: str
    records: int
    key: tuple[str, ...]
    copied_to: str

    def as_keyed(self, name: str) -> Keyed:
        """It equals the version that it is a copy of."""
        return Keyed(replace(assortment(0, name, self.copied_to, self.records), folder=self.folder), self.key)

    def copy_to(self, folder: str) -> "Kept":
        with storage.workspace() as local:
            with default_storage.open(f"{self.folder}/version.parquet") as stored, (local / "copy").open("wb") as copy:
                shutil.copyfileobj(stored, copy)
            storage.move_in(local / "copy", f"{folder}/version.parquet")
        return self.model_copy(update={"copied_to": folder})


Stock = dict[str, Kept]  # by the supplier's name; a list's is empty


class Receiver(BaseModel):
    written_as: str = ""  # see Destination.written_as
    # Of changes: what it has confirmed, then what each later file made of that. Any of those may have arrived.
    stocks: list[Stock] = [{}]
    # Of whole files: the last one's checksum and columns.
    digest: str = ""
    columns: list[str] = []

    def copies(self) -> dict[str, str]:
        """By the folder of the version."""
        return {kept.folder: kept.copied_to for stock in self.stocks for kept in stock.values()}
