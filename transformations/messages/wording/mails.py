"""Wording about outgoing e-mail."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "mail_refused": _("The mail server did not take this e-mail (code {code}). Check the address."),
    "mail_server": _("The mail server cannot be reached, or stopped answering. SDM tries again for three days."),
    "mail_server.refuses": _("The mail server refuses SDM (code {code}). Ask whoever runs SDM to check its login."),
}
