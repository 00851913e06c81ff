"""What SDM needs to know of one message."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.errors import CloseBoundaryNotFoundDefect, InvalidBase64LengthDefect, MessageError
from email.message import Message as Part
from email.utils import getaddresses
from html import unescape
from pathlib import PurePosixPath
from typing import NamedTuple

from django.utils.html import strip_tags
from imap_tools import MailAttachment, MailMessage

from imports.columns import storable
from imports.deliveries.mail.models import SECRET_LENGTH
from imports.remotes.imap import Letter

TEXT_CHARACTERS = 5000
MOST_FILES = 50
RECIPIENTS = ("To", "Cc", "Delivered-To", "X-Original-To", "Envelope-To")
FORWARDED = re.compile(r"(\[[^\]]*\]\s*)*(fwd?|wg|tr|rv|doorst)\s*:", re.IGNORECASE)
# What mail programs add by themselves, and what suppliers send beside a price list.
ORNAMENTS = {".p7s", ".asc", ".sig", ".vcf", ".ics", ".eml", ".png", ".jpg", ".jpeg", ".gif", ".bmp", ".svg", ".webp"}
DOCUMENTS = {".pdf", ".doc", ".docx", ".odt", ".rtf", ".ppt", ".pptx", ".htm", ".html", ".msg", ".p7m", ".gpg", ".pgp"}


class AttachedFile(NamedTuple):
    name: str
    content: bytes


@dataclass
class Contents:
    digest: str  # the same for the same message on any server, under any number
    sent_at: datetime
    sender: str = ""  # empty unless it names exactly one
    recipients: list[str] = field(default_factory=list)
    subject: str = ""
    text: str = ""
    results: str = ""  # the topmost Authentication-Results. Those below it may be the sender's own.
    files: list[AttachedFile] = field(default_factory=list)
    is_forwarded: bool = False
    first_sender: str = ""  # of a forwarded one, as far as it says
    is_automatic_reply: bool = False
    is_too_large: bool = False
    is_damaged: bool = False


def may_hold_table(name: str) -> bool:
    return PurePosixPath(name.lower()).suffix not in DOCUMENTS and name.lower() != "winmail.dat"


def contents_of(letter: Letter) -> Contents:
    try:
        return _read(MailMessage.from_bytes(letter.content), letter)
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError, MessageError):
        # One such message must not keep all later ones from being read.
        return Contents(hashlib.sha256(letter.content).hexdigest(), letter.arrived_at, is_damaged=True)


def _read(message: MailMessage, letter: Letter) -> Contents:
    headers, senders = message.obj, _addresses(message.obj, "From")
    files = [file for attachment in message.attachments if (file := _as_file(attachment))]
    facts = [" ".join(str(headers.get(name, "")).split()) for name in ("Message-ID", "From", "Date")]
    facts += [message.subject, *(hashlib.sha256(file.content).hexdigest() for file in files)]
    if not facts[0] and not facts[2]:
        facts.append(letter.arrived_at.isoformat())
    inner = [part for part in headers.walk() if part is not headers and "From" in part]
    text = message.text or unescape(strip_tags(message.html[: 4 * TEXT_CHARACTERS]))
    quoted = re.search(r"^\W*(?:From|Von|De) ?:.{0,200}?([\w.+-]+@[\w.-]+\w)", text[:TEXT_CHARACTERS], re.MULTILINE)
    first_senders = _addresses(inner[0], "From") if inner else [quoted[1].lower()] if quoted else []
    defects = [type(defect) for part in headers.walk() for defect in part.defects]
    sent_at = message.date.replace(tzinfo=message.date.tzinfo or UTC)
    return Contents(
        digest=hashlib.sha256(json.dumps(facts).encode()).hexdigest(),
        sent_at=min(sent_at, letter.arrived_at) if sent_at.year > 2000 else letter.arrived_at,
        sender=senders[0] if len(senders) == 1 else "",
        recipients=_addresses(headers, *RECIPIENTS),
        subject=_shown(" ".join(message.subject.split()))[:500],
        text=_shown(re.sub(r"\n\s*\n", "\n\n", text[:TEXT_CHARACTERS].strip())),
        results=str(headers.get("Authentication-Results", "")),
        files=files[:MOST_FILES],
        is_forwarded=bool(inner or FORWARDED.match(message.subject.strip()[:200])),
        first_sender="".join(first_senders[:1]),
        is_automatic_reply=headers.get_content_type() == "multipart/report"
        or (not files and str(headers.get("Auto-Submitted", "")).lower().startswith("auto-replied")),
        is_too_large=letter.is_too_large or len(files) > MOST_FILES,
        is_damaged=bool({CloseBoundaryNotFoundDefect, InvalidBase64LengthDefect} & set(defects)),
    )


def _shown(text: str) -> str:
    """Viewers read it too, and a reply or a forwarded message may quote a secret address."""
    return storable(re.sub(rf"\+\w{{{SECRET_LENGTH}}}@", "+…@", text))


def _addresses(part: Part, *names: str) -> list[str]:
    values = [str(value) for name in names for value in part.get_all(name, [])]
    return [storable(address.lower())[:320] for _name, address in getaddresses(values) if "@" in address]


def _as_file(attachment: MailAttachment) -> AttachedFile | None:
    """An attached message is none, since its own attachments follow it in the list."""
    name = " ".join(attachment.filename.split()).replace("\\", "/").rpartition("/")[2]
    if attachment.part.get_content_maintype() in ("image", "message") or not name.strip("."):
        return None
    if PurePosixPath(name.lower()).suffix in ORNAMENTS or re.fullmatch(r"ATT\d+\.\w+", name) or not attachment.payload:
        return None
    return AttachedFile(storable(name), attachment.payload)
