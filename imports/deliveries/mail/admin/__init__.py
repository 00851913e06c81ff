"""The admin pages of incoming mail."""

from imports.deliveries.mail.admin import mailboxes, mails, rules

__all__ = ["mailboxes", "mails", "rules"]
