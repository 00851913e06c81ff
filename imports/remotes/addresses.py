"""The address of another server: what is stored and shown of it, and what is encrypted."""

import posixpath
import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.accounts.access import Ability, may, organization_id_of
from imports.remotes import ssh_keys
from imports.remotes.credentials import Credentials, CredentialsField, seal, unseal
from imports.remotes.errors import RemoteError

PORTS = {"http": 80, "https": 443, "ftp": 21, "ftps": 21, "sftp": 22, "imap": 143, "imaps": 993}
HIDDEN = "***"
URL_CHARACTERS = 2000


@dataclass(frozen=True, repr=False)
class Address:
    url: str
    credentials: Credentials = field(default_factory=Credentials)
    host_key: str = ""

    @property
    def scheme(self) -> str:
        return urlsplit(self.url).scheme

    @property
    def host(self) -> str:
        return (urlsplit(self.url).hostname or "").encode("idna").decode()

    @property
    def port(self) -> int:
        return urlsplit(self.url).port or PORTS[self.scheme]

    @property
    def path(self) -> str:
        return unquote(urlsplit(self.url).path)

    @property
    def file_path(self) -> str:
        """As an FTP or SFTP server takes it. "/~/" is the folder in which a session starts."""
        return posixpath.normpath(re.sub("^/~(/|$)", "", self.path))


def split_address(url: str, schemes: tuple[str, ...]) -> SplitResult:
    """Raises ValueError unless SDM could connect to it."""
    parts = urlsplit(url)
    if parts.scheme not in schemes or not re.fullmatch(r"[\w.:-]+", Address(url).host) or parts.port == 0:
        raise ValueError
    if not url.isprintable() or re.search("[\0\r\n]", unquote(parts.path)):  # FTP and IMAP would see two commands
        raise ValueError
    return parts


def without_secrets(url: str) -> str:
    """Nobody can tell which of a query's values is the key, so all are hidden."""
    parts = urlsplit(url)
    names = [pair.partition("=") for pair in parts.query.split("&") if pair]
    query = "&".join(f"{name}={HIDDEN}" if value.strip("=") else HIDDEN for name, _sign, value in names)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query=query, fragment="").geturl()


class RemoteAddress(models.Model):
    url = models.CharField(gettext_lazy("address"), max_length=URL_CHARACTERS)
    credentials = CredentialsField()
    host_key = models.CharField(gettext_lazy("host key"), max_length=100, blank=True)  # its fingerprint

    schemes: tuple[str, ...] = ("https", "http")

    class Meta:
        abstract = True

    def address(self) -> Address:
        credentials = unseal(self.credentials, self.url)
        return Address(urlsplit(self.url)._replace(query=credentials.query).geturl(), credentials, self.host_key)

    def url_for(self, user: Any) -> str:
        """A web address's path is often all that its server asks for, so only those who may set it see it."""
        parts = urlsplit(self.url)
        if not parts.scheme.startswith("http") or may(user, Ability.CONFIGURE, organization_id_of(self)):
            return self.url
        return f"{parts.scheme}://{parts.netloc}/{HIDDEN}"

    def pin_host_key(self, fingerprint: str) -> None:
        type(self)._default_manager.filter(pk=self.pk, url=self.url, host_key="").update(host_key=fingerprint)
        self.host_key = fingerprint

    def set_address(self, url: str, typed: Credentials | None = None, forget: bool = False) -> None:
        """What was not typed stays as it is stored, but only for the same address. Raises ValidationError."""
        parts = self._split(url.strip())
        shown = without_secrets(parts.geturl())
        is_hidden = HIDDEN in parts.query
        in_url = Credentials(
            unquote(parts.username or ""), unquote(parts.password or ""), query="" if is_hidden else parts.query
        )
        typed = in_url.updated(typed or Credentials())
        credentials = self._kept(shown, typed, forget).updated(typed)
        if len(shown) > URL_CHARACTERS:
            raise ValidationError({"url": _("This address is too long.")})
        if is_hidden and (parts.query != urlsplit(self.url).query or not credentials.query):
            raise ValidationError({"url": _("Enter the whole address again, with the values that the stars hide.")})
        for name in ("username", "password", "token"):
            if not getattr(credentials, name).isprintable():
                raise ValidationError({name: _("This must be one line of text.")})
        if not credentials.token.isascii():
            raise ValidationError({"token": _("A token has only plain letters, digits and punctuation.")})
        if credentials.private_key:
            ssh_keys.check_private_key(credentials)
        if self.url and urlsplit(self.url).netloc != urlsplit(shown).netloc:
            self.host_key = ""
        self.url, self.credentials = shown, seal(credentials, shown)

    def _split(self, url: str) -> SplitResult:
        try:
            parts = split_address(url, self.schemes)
        except ValueError:
            text = _("Enter a whole address that begins with one of these: {beginnings}.")
            beginnings = ", ".join(f"{scheme}://" for scheme in self.schemes)
            raise ValidationError({"url": text.format(beginnings=beginnings)}) from None
        if "@" in parts.fragment or (not parts.scheme.startswith("http") and "@" in parts.query):
            raise ValidationError({"url": _("Enter the user name and the password in their own fields.")})
        return parts

    def _kept(self, shown: str, typed: Credentials, forget: bool) -> Credentials:
        try:
            stored = unseal(self.credentials, self.url)
        except RemoteError:
            if typed or forget:
                return Credentials()
            text = _("The stored credentials cannot be read, because SDM's secret key has changed. Enter them again.")
            raise ValidationError({"url": text}) from None
        if shown == self.url:
            return Credentials(query=stored.query) if forget else stored
        had_secret = stored.password or stored.private_key or stored.token
        if had_secret and not (forget or typed.password or typed.private_key or typed.token):
            raise ValidationError(
                {"url": _("The stored credentials are for the old address. Enter them again, or remove them.")}
            )
        return Credentials()
