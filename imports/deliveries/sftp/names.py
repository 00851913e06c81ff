"""What clients' user names, paths and file names mean."""

import errno
import posixpath
import re
import unicodedata

ROOT, EXPORT = b"/", b"/export"
MAX_LENGTH = 255
TEMPORARY = r"^[.~]|(\.(part|filepart|partial|tmp|temp|writing|uploading|crdownload)|~)$"
INVISIBLE = ("Cc", "Cf", "Zl", "Zp")


def username(organization_id: int, supplier_id: int | None = None) -> str:
    return f"supplier{supplier_id}" if supplier_id else f"org{organization_id}"


def owner_in(username: str) -> dict[str, int | None] | None:
    """Whose keys may sign in under this name, as the fields of a key."""
    if not (found := re.fullmatch("(org|supplier)([1-9][0-9]{0,17})", username)):
        return None
    return {"supplier": int(found[2])} if found[1] == "supplier" else {"organization": int(found[2]), "supplier": None}


def absolute(path: bytes) -> bytes:
    """Sessions start in /export. Scripts that expect to start in / say `export/x.csv`, which means the same file."""
    path = ROOT + posixpath.normpath(posixpath.join(EXPORT, path)).lstrip(ROOT)
    return path.removeprefix(EXPORT) if (path + b"/").startswith(b"/export/export/") else path


def is_folder(path: bytes) -> bool:
    return absolute(path) in (ROOT, EXPORT)


def file_name(path: bytes) -> str:
    """The name of a file in /export. Bytes that are not UTF-8 and invisible characters are spelt out, as in `\\n`."""
    if is_folder(path):
        raise IsADirectoryError(errno.EISDIR, "This is a folder.")
    folder, name = posixpath.split(absolute(path))
    if folder != EXPORT:
        raise FileNotFoundError(errno.ENOENT, "Files belong directly in /export.")
    text = "".join(map(_visible, name[: MAX_LENGTH * 4 + 1].decode(errors="backslashreplace")))
    if len(text) > MAX_LENGTH:
        raise OSError(errno.ENAMETOOLONG, f"A file's name may have at most {MAX_LENGTH} characters.")
    return unicodedata.normalize("NFC", text)  # macOS sends ü as u and two dots, which no typed pattern would match


def _visible(character: str) -> str:
    return character.encode("unicode_escape").decode() if unicodedata.category(character) in INVISIBLE else character


def is_temporary(name: str) -> bool:
    """Whether a client will rename this file when it is complete."""
    return re.search(TEMPORARY, name, re.IGNORECASE) is not None
