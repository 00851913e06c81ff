"""Stores a delivery's pictures, hands them to later runs, and deletes those that nothing names."""

from collections.abc import Iterable
from datetime import timedelta
from itertools import islice
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from imports.files import storage
from imports.pictures.models import PUBLISHED, Picture, PictureName, stored_name
from transformations.steps.pictures import newest
from transformations.table import pictures as engine
from transformations.table.reference import References

AT_ONCE = 500
GRACE = timedelta(days=1)  # a running job has stored its pictures, but not named them yet


def opener(organization_id: int) -> engine.OpenKept:
    return lambda digest: default_storage.open(stored_name(organization_id, digest))


def kept_pictures(job: Any) -> References:
    """For a job with a step that matches pictures."""
    if not any(step["type"] == "pictures" for step in job.plan.get("steps", ())):
        return {}
    return engine.KeptPictures.among_references(_known_to(job), opener(job.organization_id))


def _known_to(job: Any) -> list[engine.Picture]:
    """Its own, and those that its supplier or list has published. Another supplier's 1.jpg is another picture."""
    chosen = Q(job=job.pk)
    if job.supplier_id or job.master_list_id:
        same_sender = Q(supplier=job.supplier_id, master_list=job.master_list_id)
        chosen |= same_sender & (Q(job=None) | Q(job__publication=PUBLISHED))
    found = list(PictureName.objects.filter(chosen).values_list("name", "picture__digest", "delivery"))
    last = max((delivery for *_, delivery in found), default=0)
    return [engine.Picture(name, digest, 1 + last - delivery) for name, digest, delivery in found]


def keep_pictures(job: Any, pictures: engine.Pictures) -> None:
    """A nightly ZIP with the same pictures adds neither files nor rows."""
    delivered = [picture for picture in pictures.delivered if picture.digest]
    ids = _stored(job.organization_id, pictures, list({picture.digest for picture in delivered}))
    known = _by_stem(_known_to(job))
    changed = [each for stem, own in _by_stem(delivered).items() if own != known.get(stem) for each in own]
    sender = {"job": job, "delivery": job.pk, "supplier_id": job.supplier_id, "master_list_id": job.master_list_id}
    names = (PictureName(picture_id=ids[digest], name=name, **sender) for name, digest in changed)
    PictureName.objects.bulk_create(names, AT_ONCE)


def _by_stem(pictures: Iterable[engine.Picture]) -> dict[str, set[tuple[str, str]]]:
    found = newest(pictures, lambda picture: picture.stem)
    return {stem: {(each.name, each.digest) for each in same} for stem, same in found.items()}


def _stored(organization_id: int, pictures: engine.Pictures, digests: list[str]) -> dict[str, int]:
    """Their ids."""
    own, ids, new = Picture.objects.filter(organization=organization_id), {}, []
    for start in range(0, len(digests), AT_ONCE):
        rows = own.filter(digest__in=(some := digests[start : start + AT_ONCE]))
        rows.update(delivered_at=timezone.now())
        own.bulk_create((Picture(organization_id=organization_id, digest=each) for each in some), ignore_conflicts=True)
        for digest, pk, is_stored in rows.values_list("digest", "pk", "is_stored"):
            ids[digest] = pk
            new += [] if is_stored else [digest]
    contents = pictures.contents(new)
    for _start in range(0, len(new), AT_ONCE):
        with storage.workspace() as local:
            written = []
            for digest, chunks in islice(contents, AT_ONCE):
                with (local / digest).open("wb") as file:
                    file.writelines(chunks)
                written.append(digest)
            storage.move_all_in({local / digest: stored_name(organization_id, digest) for digest in written})
        own.filter(digest__in=written).update(is_stored=True)
    return ids


def delete_unused_pictures() -> bool:
    """Whether there may be more. The lock keeps a job from counting on a picture whose file is just going."""
    old = Picture.objects.filter(delivered_at__lt=timezone.now() - GRACE)
    unused = list(old.filter(names=None).values_list("pk", flat=True)[:AT_ONCE])
    for pk in unused:
        with transaction.atomic():
            if picture := old.filter(pk=pk).select_for_update().first():
                default_storage.delete(stored_name(picture.organization_id, picture.digest))
                picture.delete()
    return len(unused) == AT_ONCE
