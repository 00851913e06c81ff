"""Fetches a web address, and looks twice where one answer does not show that the file is whole."""

import hashlib
import re
from email.message import EmailMessage
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.utils.crypto import salted_hmac

from imports.deliveries.sources.models import SeenFile, Source
from imports.deliveries.sources.taking import take
from imports.files import storage
from imports.files.limits import configured_limits
from imports.files.uploads import checksum
from imports.remotes import http
from imports.remotes.addresses import Address
from imports.remotes.errors import RemoteError
from transformations.messages.message import Message

VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
REDIRECTS = 5
MOST_LOOKS = 10


class Look(NamedTuple):
    size: int
    sha256: str
    number: int = 1
    rewrites: int = 0  # how often in a row it was another file, and not the last one grown longer


def fetch(source: Source, address: Address, seconds: float) -> None:
    key = salted_hmac("sdm.sources", address.url, algorithm="sha256").hexdigest()  # the address may hold a secret
    source.seen.exclude(path=key).delete()
    seen = source.seen.first() or SeenFile(source=source, path=key)
    conditions = {name: value for name, value in zip(VALIDATORS.values(), seen.stamp, strict=False) if value}
    with storage.workspace() as folder:
        path = folder / "fetched"
        with http.request("GET", address, None, conditions, seconds, REDIRECTS) as answer, path.open("wb") as file:
            if conditions and answer.status == 304:
                seen.close(seen.stamp)
                source.note_routine(Message("fetched.nothing_new"))
                return
            answer.check()
            is_sized = answer.has_marked_end
            size = answer.save(file, configured_limits().file_bytes)
        if not size or answer.status in (202, 206):
            raise RemoteError(Message("fetch_empty", host=address.host))
        name, is_fresh, look = _name_of(answer), _is_fresh(answer), Look(size, checksum(path))
        if (is_sized and not is_fresh) or look.sha256 == seen.sha256 or _is_confirmed(seen, look, path, is_sized):
            # A file may change again within the second that its validators name.
            take(source, seen, name, path, [] if is_fresh else [answer.headers.get(each) for each in VALIDATORS])
        elif seen.look[2] == 1:
            source.note(Message("fetched.watching", file=name))


def _is_confirmed(seen: SeenFile, look: Look, path: Path, is_sized: bool) -> bool:
    """If not, the look is kept for the next one. A feed that is made for each request is never the same twice."""
    if seen.look:
        last = Look(*seen.look)
        if last.sha256 == look.sha256:
            return seen.has_settled
        rewrites = 0 if _checksum_of_start(path, last.size) == last.sha256 else last.rewrites + 1
        if rewrites >= 2 and seen.has_settled and (is_sized or look.size == last.size):
            return True
        if last.number >= MOST_LOOKS:
            seen.close(seen.stamp)
            raise RemoteError(Message("fetch_changing"))
        look = look._replace(number=last.number + 1, rewrites=rewrites)
    seen.watch(list(look))
    return False


def _checksum_of_start(path: Path, size: int) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(min(size - file.tell(), 2**20)):
            digest.update(block)
    return digest.hexdigest()


def _is_fresh(answer: http.Answer) -> bool:
    """A web server gives out as much of a file as has been written. Both times are by its own clock."""
    try:
        now, modified = (parsedate_to_datetime(answer.headers.get(name, "")) for name in ("Date", "Last-Modified"))
        return bool((now - modified).total_seconds() < settings.SDM_SOURCE_SETTLE_SECONDS)
    except (ValueError, TypeError):
        return False


def _name_of(answer: http.Answer) -> str:
    headers = EmailMessage()
    headers["Content-Disposition"] = " ".join(answer.headers.get("Content-Disposition", "").split())
    # The end of a path that names no file may be the feed's key.
    path = answer.address.path if re.search(r"\.[A-Za-z0-9]{1,5}$", answer.address.path) else ""
    name = (headers.get_filename() or path).replace("\\", "/").rpartition("/")[2]
    return name if name.strip(". ") else answer.address.host
