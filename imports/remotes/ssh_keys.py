"""Reads the SSH keys that people paste. asyncssh is slow to load, and few pages need it."""

import re

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from imports.remotes.credentials import Credentials


def check_private_key(credentials: Credentials) -> None:
    import asyncssh

    try:
        asyncssh.import_private_key(credentials.private_key, credentials.password or None)
    except ValueError:
        text = _("This private key cannot be read. Paste it whole, and enter its passphrase as the password.")
        raise ValidationError({"private_key": text}) from None


def fingerprint_of(host_key: str) -> str:
    """From a fingerprint, a public key, or a line of known_hosts."""
    import asyncssh

    if not host_key.strip():
        return ""
    if found := re.search(r"SHA256:[A-Za-z0-9+/]{43}(?![A-Za-z0-9+/])", host_key):
        return found[0]
    found = re.search(r"\S+ AAAA\S+", host_key)
    try:
        return asyncssh.import_public_key(found[0] if found else host_key).get_fingerprint()
    except ValueError:
        raise ValidationError(_("Enter the server's public key, or its fingerprint, which begins “SHA256:”.")) from None
