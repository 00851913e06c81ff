"""Clients' public keys and the server's own. asyncssh is slow to load, so only those who need it import this."""

import re

import asyncssh
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from imports.deliveries.sftp import names
from imports.deliveries.sftp.models import Host, Key

HOST_KEY_TYPE = "ecdsa-sha2-nistp256"  # the Java and .NET libraries in older ERP systems lack Ed25519
MIN_RSA_BITS = 2048


def parse_public_key(text: str) -> tuple[str, str]:
    """The key in OpenSSH's one-line form, and its fingerprint."""
    if "PRIVATE KEY" in text or "PuTTY-User-Key-File" in text:
        raise ValidationError(
            _("This is a private key. Keep it secret, and paste the public key: the file ending in .pub.")
        )
    if len(re.findall(r"^\s*(?:ssh-|ecdsa-|sk-|-+ ?BEGIN)", text, re.MULTILINE)) > 1:
        raise ValidationError(_("These are several keys. Add them one at a time."))
    try:
        key = asyncssh.import_public_key(text.strip().encode())
    except ValueError:
        raise ValidationError(
            _("This is not a public key. Paste the whole of the .pub file, which begins like “ssh-ed25519 AAAA”.")
        ) from None
    if key.algorithm == b"ssh-dss" or (key.algorithm == b"ssh-rsa" and key.pyca_key.key_size < MIN_RSA_BITS):  # type: ignore[union-attr]
        message = _("This key is too weak. Use Ed25519, ECDSA, or RSA with at least {bits} bits.")
        raise ValidationError(message.format(bits=MIN_RSA_BITS))
    return _one_line(key), key.get_fingerprint()


def find_key(username: str, offered: asyncssh.SSHKey) -> Key | None:
    """The user name picks the organization or the supplier, so that one key can serve several."""
    owner = names.owner_in(username)
    return Key.objects.filter(**owner, fingerprint=offered.get_fingerprint()).first() if owner else None


def note_use(key: Key) -> None:
    Key.objects.filter(pk=key.pk).update(last_used_at=timezone.now())


def existing(key_ids: list[int]) -> set[int]:
    return set(Key.objects.filter(pk__in=key_ids).values_list("pk", flat=True))


def host() -> Host:
    """Made on first use."""
    if found := Host.objects.first():
        return found
    key = asyncssh.generate_private_key(HOST_KEY_TYPE)
    made = {
        "private_key": key.export_private_key().decode(),
        "public_key": _one_line(key),
        "fingerprint": key.get_fingerprint(),
    }
    return Host.objects.get_or_create(pk=1, defaults=made)[0]


def _one_line(key: asyncssh.SSHKey) -> str:
    key.set_comment(None)
    return key.export_public_key().decode().strip()
