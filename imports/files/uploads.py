"""An upload's life in storage. Its row comes before its file, so whatever a killed process leaves can be found."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from pathlib import Path

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db.models import ProtectedError
from django.utils import timezone
from django.utils.translation import gettext as _

from imports.columns import storable
from imports.configuration.ownership import check_same_organization
from imports.files import storage
from imports.files.limits import configured_limits
from imports.files.models import Upload, upload_path
from transformations.limits import in_bytes

ABANDONED_AFTER = timedelta(days=1)
TOO_LARGE = "too_large"


@contextmanager
def as_uploads(organization_id: int, files: Sequence[File | Upload]) -> Iterator[list[Upload]]:
    """Stores those that are new, and deletes them again unless the block gives them to a job. Enter it first."""
    for file in files:
        _check(organization_id, file)
    with ExitStack() as storing:

        def store(file: File) -> Upload:
            name = storable((file.name or "file").rpartition("/")[2])[:255]
            return storing.enter_context(stored(organization_id, name, file))

        uploads = [file if isinstance(file, Upload) else store(file) for file in files]
        yield uploads
    for file, upload in zip(files, uploads, strict=True):
        if upload is not file:
            delete_if_unused(upload)


def _check(organization_id: int, file: File | Upload) -> None:
    if isinstance(file, Upload):
        check_same_organization(organization_id, "file", file)
    elif file.size > (limit := configured_limits().file_bytes):
        message = _("The file has {size}; the limit is {limit}.").format(
            size=in_bytes(file.size), limit=in_bytes(limit)
        )
        raise ValidationError({"file": ValidationError(message, code=TOO_LARGE)})


@contextmanager
def stored(organization_id: int, name: str, content: File | Path, sha256: str = "") -> Iterator[Upload]:
    """For the block to give to a job or a delivery. Storing may be slow, so enter this before any transaction."""
    size = content.stat().st_size if isinstance(content, Path) else content.size
    upload = Upload(organization_id=organization_id, name=name, size=size, sha256=sha256 or checksum(content))
    upload.file = stored_as = upload_path(upload, name)
    upload.save()
    with ExitStack() as undo:
        undo.callback(delete_if_unused, upload)  # first, since a write that fails leaves half a file
        if isinstance(content, Path):
            storage.move_in(content, stored_as)
        else:
            storage.save(stored_as, content)
        yield upload
        undo.pop_all()


def checksum(content: File | Path) -> str:
    if isinstance(content, Path):
        with content.open("rb") as file:
            return checksum(File(file))
    digest = hashlib.sha256()
    for chunk in content.chunks(2**20):
        digest.update(chunk)
    return digest.hexdigest()


def checksum_of(upload: Upload) -> str:
    """An upload of an earlier release gets its checksum when that is first needed."""
    if not upload.sha256:
        with upload.file.open("rb") as file:
            upload.sha256 = checksum(file)
        upload.save(update_fields=["sha256"])
    return upload.sha256


def have_same_content(some: Sequence[Upload], others: Sequence[Upload]) -> bool:
    return len(some) == len(others) and all(
        one.size == other.size and checksum_of(one) == checksum_of(other)
        for one, other in zip(some, others, strict=True)
    )


def delete_if_unused(upload: Upload) -> None:
    try:
        upload.delete()
    except ProtectedError:
        return  # a job or a delivery has it
    upload.file.delete(save=False)


def delete_abandoned_uploads() -> None:
    """Goes by rows, never by listing storage: a new or restored database must not cost the files it does not know."""
    users = {relation.name: None for relation in Upload._meta.related_objects}
    for upload in list(Upload.objects.filter(created_at__lt=timezone.now() - ABANDONED_AFTER, **users)):
        delete_if_unused(upload)
