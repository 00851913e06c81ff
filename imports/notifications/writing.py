"""Puts an e-mail into its organization's outbox."""

from contextlib import AbstractContextManager
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import translation
from django.utils.text import Truncator

from imports.columns import storable
from imports.notifications.models import Mail, Outbox


def in_language(code: str | None) -> AbstractContextManager[Any]:
    return translation.override(code or settings.LANGUAGE_CODE)


def one_line(text: str, length: int = 200) -> str:
    """Users' text must not start a header, or a line that seems to be ours."""
    return Truncator(" ".join("".join(c if c.isprintable() else " " for c in text).split())).chars(length)


def address_of(path: str) -> str:
    return (settings.SDM_PUBLIC_URL or settings.SDM_SERVED_URL) + path


@transaction.atomic
def write(organization_id: int, key: str, to: str, subject: str, *paragraphs: str, **fields: Any) -> Mail:
    """Without a mail server or an address, it is only shown in the admin."""
    state = Mail.State.WAITING if settings.SDM_HAS_MAIL_SERVER and to else Mail.State.KEPT
    fields |= {"to": to, "subject": one_line(subject), "body": storable("\n\n".join(filter(None, paragraphs)))}
    mail, is_new = Mail.objects.get_or_create({"organization_id": organization_id, "state": state, **fields}, key=key)
    if is_new and state == Mail.State.WAITING:
        send_soon(organization_id)
    return mail


def send_soon(organization_id: int) -> None:
    Outbox.objects.get_or_create(organization_id=organization_id)[0].run_soon()
