"""Credentials, and their encryption with a key that is derived from the secret key."""

import json
from base64 import urlsafe_b64encode
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from cryptography.fernet import Fernet, InvalidToken
from django.db import models
from django.utils.crypto import salted_hmac

from imports.remotes.errors import RemoteError
from transformations.messages.message import Message

SEALED = "sealed:"


@dataclass(frozen=True, repr=False)
class Credentials:
    username: str = ""
    password: str = ""  # or the private key's passphrase
    private_key: str = ""
    token: str = ""
    query: str = ""  # of the address, where feeds often have their key

    def __bool__(self) -> bool:
        return any(asdict(self).values())

    def updated(self, typed: "Credentials") -> Self:
        return replace(self, **{name: value for name, value in asdict(typed).items() if value})


class CredentialsField(models.TextField):
    """Holds what `seal()` gives. No form offers it, and no serializer or dump includes it."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs.update(blank=True, editable=False, serialize=False)
        super().__init__(*args, **kwargs)

    def get_prep_value(self, value: Any) -> Any:
        if value and not value.startswith(SEALED):
            raise ValueError("Credentials must be sealed before they are stored.")
        return value


def seal(credentials: Credentials, address: str = "") -> str:
    """They open only for the same address, so that nothing that changes it can send them elsewhere."""
    return SEALED + _cipher(address).encrypt(json.dumps(asdict(credentials)).encode()).decode() if credentials else ""


def unseal(sealed: str, address: str = "") -> Credentials:
    if not sealed:
        return Credentials()
    try:
        return Credentials(**json.loads(_cipher(address).decrypt(sealed.removeprefix(SEALED))))
    except InvalidToken:
        raise RemoteError(Message("remote_credentials_lost"), is_lasting=True) from None


def _cipher(address: str) -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("sdm.credentials", address, algorithm="sha256").digest()))
