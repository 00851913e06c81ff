"""Wording about incoming mail."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "mail_read": _("{count:,} new {count:message was/messages were} read."),
    "mail_read.nothing": _("There is no new mail."),
    "mail_dismissed": _("It is an automatic reply, or a report about undelivered mail."),
    "mail_waits.unknown": _("No supplier has this sender."),
    "mail_waits.shared": _(
        "It could belong to any of {suppliers:list}. "
        "File names in their mail rules, or an address for each, would tell them apart."
    ),
    "mail_waits.other_sender": _("It is addressed to {supplier:q}, but its sender is known as another supplier."),
    "mail_waits.new_sender": _("It is addressed to {supplier:q}, but its sender is not known for that supplier."),
    "mail_waits.forwarded": _("It was forwarded, so its sender does not show whose file it is."),
    "mail_waits.unconfirmed": _(
        "Your mail server has not confirmed the sender, so it may be forged. "
        "If this supplier's genuine mail always waits, give the supplier a secret address."
    ),
    "mail_waits.other_checker": _(
        "The sender is confirmed by {checker:q}, which the mailbox's settings do not name. "
        "If that is your own mail server, enter it there as the server that checks senders."
    ),
    "mail_waits.older": _("{supplier:q} has delivered since it was sent, so its values may be out of date."),
    "mail_waits.no_file": _("It has no attachment that could hold a table. If it has a link, upload that file."),
    "mail_waits.no_match": _("None of its attachments fits {patterns:list}."),
    "mail_waits.several": _(
        "It has several attachments that could be the delivery. File names in the supplier's mail rules would choose."
    ),
    "mail_waits.too_large": _("It is too large, or has too many attachments. Open it in your mail program."),
    "mail_waits.damaged": _("It is damaged or cut off, so its attachments may not be whole. Ask for it again."),
    "mail_waits.refused": _("Its file could not be delivered. {reason}"),
}
