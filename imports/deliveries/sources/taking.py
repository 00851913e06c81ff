"""Hands a whole file to the supplier, in one transaction with the record that it was taken."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.utils import timezone

from imports.deliveries.links.correcting import FOR_SUPPLIER
from imports.deliveries.receiving import receive
from imports.deliveries.sources.abandoned import sign_of_abandoning
from imports.deliveries.sources.models import SeenFile, Source
from imports.files.uploads import as_uploads, checksum
from imports.jobs.models import Channel
from imports.remotes.errors import RemoteError
from imports.suppliers.deliveries import SupplierDelivery
from imports.suppliers.models import Supplier
from transformations.messages.message import Message


def take(source: Source, seen: SeenFile, name: str, path: Path, stamp: list[Any], coming: Collection[str] = ()) -> None:
    """`coming` are the paths that this fetch takes next."""
    sha256, last = checksum(path), source.seen.order_by("-turn").first()
    if (last and last.sha256 == sha256) or (seen.sha256 == sha256 and _still_holds(seen, coming)):
        if stamp != seen.stamp:  # the supplier has written it anew, so is not overdue
            Supplier.objects.filter(pk=source.supplier_id).update(last_delivered_at=timezone.now())
        seen.close(stamp)
        source.note_routine(Message("fetched.unchanged", file=name))
        return
    organization, request = source.supplier.organization, SupplierDelivery(supplier=source.supplier_id)
    try:
        with path.open("rb") as file, as_uploads(organization.pk, [File(file, name)]) as uploads:
            if sign := sign_of_abandoning(source.supplier_id, uploads[0], path):
                if coming:  # it is reported once, and holds up no newer file
                    seen.close(stamp)
                raise RemoteError(Message("fetch_half", file=name, sign=sign), is_lasting=bool(coming))
            with transaction.atomic():
                job, is_unchanged = receive(request, uploads, organization, channel=Channel.FETCH)
                seen.sha256, seen.turn = sha256, last.turn + 1 if last else 1
                seen.close(stamp)
                source.note(Message("fetched.unchanged" if is_unchanged else "fetched", file=name), job=job)
    except ValidationError as error:
        if coming and getattr(error, "code", None) == FOR_SUPPLIER:  # the file's own fault holds up no newer one
            seen.close(stamp)
        raise RemoteError(Message("fetch_refused", file=name, reason=" ".join(error.messages)), True) from error


def _still_holds(seen: SeenFile, coming: Collection[str]) -> bool:
    """Last Monday's bytes are news again after Sunday's file, but not if Sunday's is about to follow them once more."""
    return set(seen.source.seen.filter(turn__gt=seen.turn).values_list("path", flat=True)) <= set(coming)
