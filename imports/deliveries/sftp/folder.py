"""The /export of an organization or a supplier, as one key reaches it: database rows, and contents in storage."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from functools import partial
from pathlib import Path

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from imports.accounts.models import Organization
from imports.deliveries.sftp.models import Delivery, Gone, Key, State
from imports.files.models import Upload
from imports.files.uploads import checksum, checksum_of, stored

RESUMABLE_FOR = timedelta(days=7)
SUPPLIERS_UPLOADS_AN_HOUR = 300


def missing() -> FileNotFoundError:
    return FileNotFoundError(errno.ENOENT, "No such file.")


class Folder:
    def __init__(self, key: Key) -> None:
        self.key, self.organization_id = key, key.organization_id
        self.supplier_id = key.supplier_id
        self.owner = {"organization_id": key.organization_id, "supplier_id": key.supplier_id}

    def find(self, name: str) -> tuple[Delivery | None, Delivery | None]:
        """The finished file of this name, and a later upload of it that has not finished."""
        found = {row.is_finished: row for row in self._rows().filter(name=name).select_related("upload")}
        return found.get(True), found.get(False)

    def listing(self) -> list[Delivery]:
        rows = sorted(self._rows().filter(upload__isnull=False), key=lambda row: (row.name, row.is_finished))
        return list({row.name: row for row in rows}.values())

    def begin(self, name: str) -> Delivery:
        """Recorded before the first byte, so that not even a killed server lets a client resume the earlier file."""
        with self._changing() as rows:
            lately = Delivery.objects.filter(**self.owner, arrived_at__gt=timezone.now() - timedelta(hours=1))
            if self.supplier_id and lately.count() >= SUPPLIERS_UPLOADS_AN_HOUR:
                raise PermissionError(errno.EACCES, f"At most {SUPPLIERS_UPLOADS_AN_HOUR} files an hour are taken.")
            _take_out(rows.filter(name=name).exclude(state=State.FINISHED), Gone.REPLACED)
            return Delivery.objects.create(**self.owner, name=name, key_name=self.key.name)

    def finish(self, delivery: Delivery, content: Path) -> None:
        """Once this returns, the file will be matched with the lists, whatever happens to any process."""
        sha256 = checksum(content)
        earlier, _ = self.find(delivery.name)
        same = earlier.upload if earlier and earlier.upload and checksum_of(earlier.upload) == sha256 else None
        storing = nullcontext(same) if same else stored(self.organization_id, delivery.name, content, sha256)
        with storing as upload, self._changing() as rows:
            _take_out(rows.filter(name=delivery.name).exclude(pk=delivery.pk), Gone.REPLACED)
            delivery.upload, delivery.size = upload, upload.size
            delivery.state, delivery.arrived_at = State.FINISHED, timezone.now()
            _announce(delivery)

    def break_off(self, delivery: Delivery, problem: str, content: Path | None = None) -> None:
        """Keeps `content` for the client to resume from, unless another upload has taken the name meanwhile."""
        row = Delivery.objects.filter(pk=delivery.pk, state=State.OPEN)
        if row.filter(gone="").exists() and content:
            with stored(self.organization_id, delivery.name, content) as part:
                if not row.filter(gone="").update(upload=part, size=part.size):
                    _delete(part)
        row.update(state=State.BROKEN, problem=problem)

    def rename(self, old: str, new: str) -> None:
        """Replaces any file called `new`. The file keeps its time of arrival, so an old one does not become newest."""
        with self._changing() as rows:
            delivery, unfinished = self.find(old)
            if unfinished:
                raise PermissionError(errno.EACCES, "The upload of this file has not finished. Send it again first.")
            if delivery is None:
                raise missing()
            if old == new:
                return
            _take_out(rows.filter(name=new), Gone.REPLACED)
            if self.supplier_id and (delivery.due_at or delivery.result):  # a new name is no new delivery
                rows.filter(pk=delivery.pk).update(name=new)
                return
            if not delivery.is_temporary:  # it was delivered under the old name too, which stays in the history
                _take_out(rows.filter(name=old), Gone.RENAMED)
                delivery.pk = None
            delivery.name = new
            _announce(delivery)

    def remove(self, name: str) -> None:
        with self._changing() as rows:
            if not _take_out(rows.filter(name=name), Gone.REMOVED):
                raise missing()

    def set_time(self, delivery: Delivery, seconds: int) -> None:
        self._rows().filter(pk=delivery.pk).update(client_time=seconds)

    def _rows(self) -> QuerySet[Delivery]:
        if not Key.objects.filter(pk=self.key.pk).exists():
            raise PermissionError(errno.EACCES, "This key has been deleted.")
        return Delivery.objects.filter(**self.owner, gone="")

    @contextmanager
    def _changing(self) -> Iterator[QuerySet[Delivery]]:
        with transaction.atomic():
            Organization.objects.select_for_update(no_key=True).get(pk=self.organization_id)
            yield self._rows()


def _announce(delivery: Delivery) -> None:
    delivery.due_at = None
    delivery.save()
    if not delivery.is_temporary:
        delivery.wake()


def _take_out(rows: QuerySet[Delivery], reason: Gone) -> int:
    """A finished file leaves the folder but stays in storage, for the history and for imports that are still due."""
    _delete_parts(rows)
    return rows.update(gone=reason)


def _delete_parts(rows: QuerySet[Delivery]) -> None:
    for part in Upload.objects.filter(deliveries__in=rows.exclude(state=State.FINISHED)):
        part.deliveries.update(upload=None, size=0)
        _delete(part)


def _delete(part: Upload) -> None:
    part.delete()
    transaction.on_commit(partial(part.file.delete, save=False), robust=True)


def delete_old_parts() -> None:
    old = Delivery.objects.filter(state=State.BROKEN, arrived_at__lt=timezone.now() - RESUMABLE_FOR)
    _delete_parts(old)
