"""Reads a mailbox's new messages. Each is recorded in one transaction with its jobs, so it is taken exactly once."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.db import transaction
from django.utils.crypto import salted_hmac

from imports.deliveries.mail import attributing
from imports.deliveries.mail.contents import Contents, contents_of
from imports.deliveries.mail.deciding import deliver
from imports.deliveries.mail.models import IncomingMail, Mailbox, State
from imports.deliveries.mail.signals import files_wait
from imports.files.limits import configured_limits
from imports.files.uploads import as_uploads
from imports.remotes import imap
from transformations.messages.message import Message


def read_new_mail(mailbox: Mailbox) -> None:
    address, count = mailbox.address(), 0
    max_bytes = min(settings.SDM_MAX_MAIL_BYTES, configured_limits().file_bytes)
    with imap.session(address, settings.SDM_MAX_FETCH_SECONDS, max_bytes) as folder:
        facts = [address.url, address.credentials.username, folder.validity, mailbox.take_from]
        numbering = salted_hmac("sdm.mail", repr(facts), algorithm="sha256").hexdigest()
        last = mailbox.last_number if numbering == mailbox.numbering else 0
        for number in folder.numbers_after(last, mailbox.take_from):
            if letter := folder.letter(number):
                count += take(mailbox, contents_of(letter))
            mailbox.stored().update(numbering=numbering, last_number=number)
    if count:
        mailbox.note(Message("mail_read", count=count))
    else:
        mailbox.note_routine(Message("mail_read.nothing"))


def take(mailbox: Mailbox, contents: Contents) -> bool:
    """Whether it is new."""
    if IncomingMail.objects.filter(organization=mailbox.organization_id, digest=contents.digest).exists():
        return False
    supplier, reason, chosen = attributing.attribute(mailbox, contents)
    files = [] if contents.is_automatic_reply else [ContentFile(file.content, file.name) for file in contents.files]
    facts = {name: getattr(contents, name) for name in ("sender", "subject", "text", "sent_at")}
    facts |= {"supplier": supplier, "reason": reason or "", "is_confirmed": attributing.is_confirmed(mailbox, contents)}
    if contents.is_automatic_reply:
        facts |= {"state": State.DISMISSED, "reason": Message("mail_dismissed")}
    with as_uploads(mailbox.organization_id, files) as uploads, transaction.atomic():
        # Another mailbox of the organization may be reading the same message just now.
        mail, is_new = IncomingMail.objects.get_or_create(
            facts, organization=mailbox.organization, digest=contents.digest
        )
        attachments = [mail.attachments.create(upload=upload) for upload in uploads if is_new]
        if is_new and supplier and not mail.reason:
            try:
                deliver(mail, supplier, [attachments[place] for place in chosen])
            except ValidationError as error:
                mail.reason = Message("mail_waits.refused", reason=" ".join(error.messages))
                mail.save(update_fields=["reason"])
        has_files = bool(files) or contents.is_too_large or contents.is_damaged
        if is_new and has_files and mail.reason and mail.state == State.WAITING:
            files_wait.send(IncomingMail, mail=mail)
    return is_new
