"""What goes into a destination's next file. Each function gives its rows, or None if there is no file to send."""

import hashlib
from dataclasses import dataclass
from typing import IO
from zipfile import ZipFile

from imports.catalogue.models import Catalogue
from imports.destinations.models import Destination
from imports.destinations.receiver import Kept, Receiver, Stock
from imports.jobs import results
from imports.jobs.models import Job
from transformations.catalogue import pushing
from transformations.catalogue.exporting import Part


@dataclass
class Draft:
    destination: Destination
    receiver: Receiver  # it is changed to what the file makes of it
    everything: bool
    file: pushing.File
    folder: str  # where the file is to be stored; no other attempt has a folder that begins so


def job_output(draft: Draft, job: Job) -> int:
    with results.open_table(job, "output") as stored:
        return draft.file.write_stored(stored)


def whole(draft: Draft) -> int | None:
    receiver, master_list = draft.receiver, draft.destination.master_list
    if master_list:
        if master_list.live is None:
            return None
        with master_list.live.open("version") as stored:
            rows = draft.file.write_stored(stored)
    else:
        catalogue = Catalogue.objects.get(pk=draft.destination.project_id or 0)
        # Once its last supplier is gone, the file has only the heading that it had.
        if not (columns := list(catalogue.layout.columns) or receiver.columns):
            return None
        rows = draft.file.export([Part(each) for each in catalogue.assortments], columns, catalogue.layout.key, False)
        receiver.columns = columns
    before, receiver.digest = receiver.digest, _digest(draft.file.target, draft.file.output.file_name)
    return rows if draft.everything or receiver.digest != before else None


def changes(draft: Draft) -> int | None:
    receiver, master_list = draft.receiver, draft.destination.master_list
    stock = _live_stock(draft)
    live, *earlier = ({name: kept.as_keyed(name) for name, kept in each.items()} for each in (stock, *receiver.stocks))
    written = (draft.everything, draft.file)
    if master_list:
        rows = pushing.write_list_changes(live[""], [had.get("") for had in earlier], *written) if live else 0
    else:
        rows = pushing.write_catalogue_changes(live, earlier, draft.destination.project.key, *written)
    receiver.stocks = [*receiver.stocks, stock] if rows else [stock]
    return rows or None


def _live_stock(draft: Draft) -> Stock:
    """Only the versions that are new to the destination are copied."""
    if master_list := draft.destination.master_list:
        version = master_list.live
        found = [("", version.folder, version.records, master_list.rules["key"])] if version else []
    else:
        suppliers = draft.destination.project.suppliers.exclude(live=None).order_by("name")
        found = list(suppliers.values_list("name", "live__folder", "live__records", "live__key"))
    copies, stock = draft.receiver.copies(), {}
    for number, (name, folder, records, key) in enumerate(found):
        kept = Kept(folder=folder, records=records, key=key, copied_to=copies.get(folder, ""))
        stock[name] = kept if kept.copied_to else kept.copy_to(f"{draft.folder}-{number}")
    return stock


def _digest(file: IO[bytes], name: str) -> str:
    """An archive, which a workbook is too, also says when it was written. That is left out."""
    digest = hashlib.sha256()
    file.seek(0)
    if name.endswith((".xlsx", ".zip")):
        with ZipFile(file) as archive:
            for member in (member for member in archive.namelist() if not member.startswith("docProps/")):
                with archive.open(member) as part:
                    digest.update(_digest(part, "" if "/" in member else member).encode())
    else:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()
