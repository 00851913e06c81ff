"""Drafts the next version of a list or supplier, and moves the pointer that says which one is live."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from imports.files import storage
from imports.masterdata.models import ListVersion, MasterDataList, Rules
from imports.masterdata.versioned import Version, Versioned
from transformations.classification.waiting import CODE as WAITS_FOR_CATEGORY
from transformations.messages.message import Message
from transformations.table.list_update import UPDATE, Update
from transformations.table.row_groups import Source
from transformations.versions.merge import Changes, build_version

Rows = dict[str, int]  # a report's counts of the delivery's rows
Draft = TypeVar("Draft", bound=Version)


def waiting_rows(causes: list[dict[str, Any]]) -> int:
    """Those that wait for a category are sound, and are published once they are confirmed."""
    return sum(cause["count"] for cause in causes if cause["code"] == WAITS_FOR_CATEGORY)


def rows_in(report: dict[str, Any]) -> Rows:
    """As the hold rule counts them."""
    rows: Rows = report["rows"]
    return rows | {"output": rows["output"] + waiting_rows(report["causes"])}


def update_in(results_folder: str) -> Update | None:
    if not default_storage.exists(name := f"{results_folder}/{UPDATE}"):
        return None
    with default_storage.open(name) as stored:
        return Update.read(stored)


def compare(
    master_list: MasterDataList, delivery: Source, rules: Rules, rows: Rows, folder: Path, update: Update | None = None
) -> ListVersion:
    """What the list would become, as an unsaved version whose files are in `folder`. Slow: call it in a worker."""
    live = master_list.live
    with live.open("version") if live else nullcontext() as previous:
        changes = build_version(delivery, previous, rules["key"], rules["mode"], master_list.list_type, folder, update)
    version = ListVersion(master_list=master_list, previous=live, **asdict(changes))
    version.held_because = reason_to_hold(changes, rules["hold_percent"], rows)
    return version


def reason_to_hold(changes: Changes, hold_percent: int, rows: Rows) -> str:
    if not rows["output"] and not changes.deletions:
        return Message("held.no_records")
    counts = {"removed": changes.removed, "records": changes.previous_records}
    if changes.removed * 100 > changes.previous_records * hold_percent:
        return Message("held.removes_many", **counts, percent=hold_percent)
    if changes.removed and rows["rejected"] and not changes.deletions:
        return Message("held.removes_rejected", **counts, rejected=rows["rejected"])
    if changes.lost_columns:
        return Message("held.loses_columns", names=changes.lost_columns)
    if changes.new_columns and changes.left_columns:
        return Message("held.renamed_columns", new=changes.new_columns, lacking=changes.left_columns)
    if changes.unclear_rows:
        return Message("held.unclear_rows", rows=changes.unclear_rows)
    if changes.product_of_variants:
        return Message("held.variants", code=changes.product_of_variants)
    return ""


def drafted_list(
    master_list: MasterDataList, delivery: Source, rules: Rules, rows: Rows, name: str, update: Update | None = None
) -> AbstractContextManager[ListVersion]:
    return drafted(master_list, name, lambda folder: compare(master_list, delivery, rules, rows, folder, update))


def stated_decimal_mark(plan: dict[str, Any]) -> str:
    """The one that the configuration or an answer gives for the delivery's numbers, if they agree on one."""
    config = plan["list_import"]["config"]
    reading = config.get("input_format") or config.get("file_reader_kwargs") or {}
    answers = [each["value"] for each in plan.get("answers", []) if each["option"] == "decimal_separator"]
    sheets = [sheet.get("decimal_separator") or reading.get("decimal_separator") for sheet in reading.get("sheets", [])]
    marks = set(answers or sheets or [reading.get("decimal_separator")])
    return (marks.pop() or "") if len(marks) == 1 else ""


@contextmanager
def drafted(owner: Versioned, name: str, write: Callable[[Path], Draft]) -> Iterator[Draft]:
    """An unsaved version with the files that `write` makes. They are deleted again unless the block saves it."""
    folder = f"{owner.folder}/{name}"
    try:
        with storage.workspace() as local:
            version = write(local)
            storage.move_folder_in(local, folder)
        version.folder = folder
        yield version
    finally:
        delete_draft(owner, name)


def delete_draft(owner: Versioned, name: str) -> None:
    """Unless it was saved. Whoever knows the name can so clear up after a worker that was killed in `drafted()`."""
    folder = f"{owner.folder}/{name}"
    if not owner.versions.filter(folder=folder).exists():
        storage.delete_folder(folder)


@contextmanager
def locked(pk: int | None, model: Any = MasterDataList) -> Iterator[Any]:
    """A transaction in which nobody else publishes to this list or supplier. None if it has been deleted."""
    with transaction.atomic():
        yield model.objects.select_for_update().filter(pk=pk or 0).order_by("pk").first()


def publish(owner: Versioned, version: Version) -> None:
    """Call it inside `locked()`, with a version that was compared with the live one."""
    version.number = (owner.versions.aggregate(last=Max("number"))["last"] or 0) + 1
    version.published_at = timezone.now()
    version.save()
    owner.newest_submission = version.submission
    owner.make_live(version, getattr(version, "cause", "delivery"))


def restore(version: Version, user: Any) -> None:
    """Makes a published version live again. The caller has checked that the user may configure its owner."""
    if version.number is None:
        raise ValidationError(_("This version has never been published. Accept its import instead."))
    with locked(version.owner.pk, type(version.owner)) as owner:
        if owner and owner.live_id != version.pk:
            version.restored_at, version.restored_by = timezone.now(), user
            version.save(update_fields=["restored_at", "restored_by"])
            owner.make_live(version, "restore")


def discard(versions: QuerySet[Any]) -> None:
    """Deletes those that were never published, so a version without a number is always one that waits."""
    for version in versions.filter(number=None):
        version.delete()
        transaction.on_commit(partial(storage.delete_folder, version.folder))
