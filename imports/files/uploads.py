"""An upload's life in storage. Its row comes before its file, so whatever a killed process leaves can be found."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from pathlib import Path

from django.core.files import File
from django.db.models import ProtectedError
from django.utils import timezone

from imports.files import storage
from imports.files.models import Upload, upload_path

ABANDONED_AFTER = timedelta(days=1)


@contextmanager
def stored(organization_id: int, name: str, content: File | Path) -> Iterator[Upload]:
    """For the block to give to a job or a delivery. Storing may be slow, so enter this before any transaction."""
    size = content.stat().st_size if isinstance(content, Path) else content.size
    upload = Upload(organization_id=organization_id, name=name, size=size)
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
