"""A tenant's source, mailbox and waiting message, and the forms of their pages."""

from django.utils import timezone

from imports.deliveries.mail.models import IncomingMail, Mailbox
from imports.remotes.models import Claim
from transformations.messages.message import Message

URL = "https://feed.example/prices.csv"


def add_rows(tenant):
    text, now = tenant.text, timezone.now()
    broken = {"error": Message("remote_login", host=text), "broken_since": now}
    source = tenant.supplier.sources.create(url=f"sftp://{tenant.slug}.example/", pattern=text[:200], **broken)
    source.seen.create(path=text)
    source.note(Message("fetched", file=tenant.cell), job=tenant.guarded)
    Claim.objects.create(**tenant.owned, place=0, model=tenant.slug, row=source.pk, renewed_at=now)
    mailbox = Mailbox.objects.create(
        **tenant.owned, email=f"in@{tenant.slug}.example", url="imaps://x.example", **broken
    )
    mailbox.note(broken["error"])
    tenant.rule = tenant.supplier.mail_rules.create(kind="sender", address=text, pattern=text[:200])
    said = {"sender": tenant.cell, "subject": tenant.cell, "text": tenant.cell, "reason": Message("mail_waits.unknown")}
    mail = IncomingMail.objects.create(**tenant.owned, **said, sent_at=now, supplier=tenant.supplier)
    tenant.attachment = mail.attachments.create(upload=tenant.upload)
    return [source, mailbox, mail]


def forms(tenant):
    source = {"supplier": tenant.supplier.pk, "url": URL}
    mailbox = {"organization": tenant.organization.pk, "email": "in@new.example", "url": "imap.new.example"}
    assignment = {
        "supplier": tenant.supplier.pk,
        "attachment": tenant.attachment.pk,
        "remember": "on",
        "is_meant": "on",
    }
    return {
        **dict.fromkeys(["source_add", "source_change"], source | {"repeat": "hourly"}),
        **dict.fromkeys(["source-list", "source-detail"], source),
        **dict.fromkeys(["mailbox_add", "mailbox_change"], mailbox | {"password": "new", "take_from": "2026-01-01"}),
        "mail_incomingmail_change": assignment,
        "supplier_mail_rules": {"remove": tenant.rule.pk},
    }
