"""Hands an organization's waiting e-mails to the operator's mail server."""

import smtplib
from contextlib import suppress
from datetime import timedelta
from email.utils import format_datetime
from hashlib import sha256
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.utils import timezone

from imports.deliveries.links import tokens
from imports.deliveries.links.rejected import rejected_workbook
from imports.notifications.models import Mail
from imports.notifications.passwords import password_path
from imports.notifications.writing import address_of
from imports.remotes.errors import RemoteError
from transformations.messages.message import Message

PATIENCE = timedelta(days=3)
LINK_DAYS = 14
LARGEST_ATTACHMENT = 7_000_000  # servers often refuse 10 MB, and the encoding adds a third
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
ABOUT_ONE_MAIL = (smtplib.SMTPRecipientsRefused, smtplib.SMTPDataError, ValueError)


def send_waiting(organization_id: int) -> None:
    """An e-mail that the server turns down holds up no other."""
    waiting, deferred = Mail.objects.filter(organization=organization_id, state=Mail.State.WAITING), None
    waiting.filter(created_at__lt=timezone.now() - PATIENCE).exclude(error="").update(state=Mail.State.FAILED)
    for mail in waiting.order_by("attempts", "pk"):
        waiting.filter(pk=mail.pk).update(attempts=mail.attempts + 1)
        try:
            _send(mail)
        except ABOUT_ONE_MAIL as error:
            code = _code_of(error)
            said = Message("mail_refused", code=code)
            waiting.filter(pk=mail.pk).update(error=said, state=Mail.State.FAILED if code >= 500 else mail.state)
            deferred = deferred if code >= 500 else said
        except OSError as error:  # also smtplib's other errors
            is_answer = isinstance(error, smtplib.SMTPResponseException)
            said = Message("mail_server.refuses", code=_code_of(error)) if is_answer else Message("mail_server")
            waiting.update(error=said)
            raise RemoteError(said) from error
        else:
            waiting.filter(pk=mail.pk).update(state=Mail.State.SENT, error="")
    if deferred:
        raise RemoteError(deferred)


def _code_of(error: Exception) -> int:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return next(iter(error.recipients.values()))[0]
    return getattr(error, "smtp_code", 553)  # Django refuses an address that no header can hold


def _send(mail: Mail) -> None:
    connection, link = get_connection(), None
    connection.open()
    try:
        message = _message(mail)
        if mail.supplier:
            link, path = tokens.issue(mail.supplier, days=LINK_DAYS)
            message.body += f"\n{address_of(path)}{f'{mail.job_id}/' if mail.job_id else ''}"
        elif mail.account and mail.account.email == mail.to:
            message.body += f"\n{address_of(password_path(mail.account))}"
        connection.send_messages([message])
    except ABOUT_ONE_MAIL:
        if link:
            link.delete()
        raise
    finally:
        with suppress(OSError):  # a failed goodbye does not undo the sending
            connection.close()


def _message(mail: Mail) -> EmailMessage:
    # If a kill makes it go out twice, mail programs know the second by its id.
    identity = sha256(f"{mail.key} {mail.created_at}".encode()).hexdigest()[:32]
    headers = {
        "Message-ID": f"<{identity}@{urlsplit(settings.SDM_PUBLIC_URL).hostname}>",
        "Date": format_datetime(timezone.localtime(mail.created_at)),
        "Auto-Submitted": "auto-generated",
    }
    reply_to = [mail.reply_to] if mail.reply_to else []
    message = EmailMessage(mail.subject, mail.body, to=[mail.to], reply_to=reply_to, headers=headers)
    if mail.job and (workbook := rejected_workbook(mail.job)) and len(workbook) <= LARGEST_ATTACHMENT:
        message.attach(f"{mail.job_id}.xlsx", workbook, XLSX)
    return message
