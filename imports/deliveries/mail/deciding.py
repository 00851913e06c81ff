"""What becomes of a message: it is delivered or dismissed, and in the end forgotten."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from imports.deliveries.mail.models import Attachment, IncomingMail, State
from imports.deliveries.receiving import receive
from imports.files.uploads import delete_if_unused
from imports.jobs.models import Channel, Status
from imports.suppliers.deliveries import SupplierDelivery
from imports.suppliers.models import Supplier

DECIDED = _("Someone has already decided about this message, so nothing was done.")


@transaction.atomic
def deliver(mail: IncomingMail, supplier: Supplier, attachments: Sequence[Attachment], user: Any = None) -> None:
    """Each file is a delivery of its own. Raises ValidationError, and then delivers none."""
    _decide(mail, [State.WAITING, State.DISMISSED], state=State.DELIVERED, supplier=supplier, decided_by=user)
    for attachment in attachments:
        request = SupplierDelivery(supplier=supplier.pk)
        attachment.job = receive(request, [attachment.upload], mail.organization, user, Channel.MAIL).job
        attachment.save()


def dismiss(mail: IncomingMail, user: Any) -> None:
    _decide(mail, [State.WAITING], state=State.DISMISSED, decided_by=user)


def has_delivered_since(supplier: Supplier, sent_at: datetime, leeway: timedelta = timedelta()) -> bool:
    """By any channel, so that a message's values may be older than the live ones. A message counts from its sending."""
    jobs = supplier.jobs.filter(kind=SupplierDelivery.kind, created_at__gt=sent_at + leeway, retry_of=None)
    by_mail = Attachment.objects.filter(mail__supplier=supplier).exclude(job=None).values("job")
    others = jobs.exclude(pk__in=by_mail).exclude(status__in=[Status.FAILED, Status.CANCELLED])
    return others.exists() or supplier.mails.filter(state=State.DELIVERED, sent_at__gt=sent_at).exists()


def _decide(mail: IncomingMail, open_states: list[State], **decision: Any) -> None:
    if not IncomingMail.objects.filter(pk=mail.pk, state__in=open_states).update(**decision):
        raise ValidationError(DECIDED)


def forget_old_mail(cutoff: datetime, at_once: int) -> int:
    """Its digest stays, or the message would be taken again if the server numbered its messages anew."""
    old = IncomingMail.objects.filter(read_at__lt=cutoff).exclude(state=State.WAITING)
    old.exclude(sender="", subject="", text="").update(sender="", subject="", text="")
    attachments = list(Attachment.objects.filter(mail__in=old).select_related("upload")[:at_once])
    for attachment in attachments:
        attachment.delete()
        delete_if_unused(attachment.upload)
    return len(attachments)
