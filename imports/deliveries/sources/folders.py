"""Takes the new files of a folder on an FTP or SFTP server, oldest first, once they have stopped changing."""

import posixpath
import re
from datetime import datetime, time
from functools import partial

from django.utils import timezone

from imports.columns import storable
from imports.deliveries.name_patterns import fitting
from imports.deliveries.sftp.names import is_temporary
from imports.deliveries.sources.models import SeenFile, Source
from imports.deliveries.sources.taking import take
from imports.files import storage
from imports.files.limits import configured_limits
from imports.remotes import connections, ftp, sftp
from imports.remotes.addresses import Address
from imports.remotes.errors import RemoteError
from imports.remotes.listing import RemoteFile
from transformations.dates_in_names import same_but_for_date
from transformations.masterdata.patterns import date_in
from transformations.messages.message import Message

Server = ftp.Server | sftp.Server
REMEMBERED = 1000  # files that are gone
MOST_AT_FIRST = 10  # more are rather an archive, whose old prices nobody wants published one after the other
YEAR, MONTH, DAY = r"(?P<year>20\d\d)", "(?P<month>0[1-9]|1[0-2])", "(?P<day>0[1-9]|[12][0-9]|3[01])"
DATES = [rf"(?<!\d){YEAR}[-_.]?{MONTH}[-_.]?{DAY}(?:\d{{4}}|\d{{6}})?(?!\d)", rf"(?<!\d){DAY}\.{MONTH}\.{YEAR}(?!\d)"]


def fetch(source: Source, address: Address, server: Server) -> None:
    folder, listed = _listing(source, address, server)
    files = {storable(posixpath.join(folder, file.name)): file for file in _oldest_first(source, listed)}
    known = {seen.path: seen for seen in source.seen.all()}
    last = max((seen for seen in known.values() if seen.turn), key=lambda seen: seen.turn, default=None)
    _forget([seen for path, seen in known.items() if path not in files], last)
    is_first = last is None or posixpath.dirname(last.path) != folder
    if is_first and len(files) > MOST_AT_FIRST and not source.take_from:
        raise RemoteError(Message("fetch_archive", count=len(files)), is_lasting=True)

    new = []
    for path, file in files.items():
        seen = known.get(path) or SeenFile(source=source, path=path)
        if seen.stamp != _stamp(file) or file.modified is None:
            new.append((seen, file))
        elif seen.noticed_at:
            seen.close(seen.stamp)
    if not new:
        source.note_routine(Message("fetched.nothing_new" if files else "fetched.no_file"))
    # All are watched from now, but none overtakes an older one that is still being written.
    settled = [_has_settled(source, seen, file) for seen, file in new]
    for number, (seen, file) in enumerate(new[: [*settled, False].index(False)]):
        _check_is_not_late(source, seen, file)
        if not _download(source, server, folder, seen, file, [later.path for later, _ in new[number + 1 :]]):
            return


def _listing(source: Source, address: Address, server: Server) -> tuple[str, list[RemoteFile]]:
    path = address.file_path
    if source.pattern or address.path.endswith("/") or server.is_folder(path):
        folder, files = path, server.files(path, partial(_wanted, source))
    else:
        folder, files = posixpath.dirname(path) or ".", [server.file(path)]
    if source.take_from:
        start = timezone.make_aware(datetime.combine(source.take_from, time.min)).timestamp()
        files = [file for file in files if file.modified is None or file.modified >= start]
    return folder, [file for file in files if file.size != 0]


def _wanted(source: Source, names: list[str]) -> list[str]:
    return fitting(
        source.pattern, [name for name in names if not is_temporary(name) and not re.search("[/\r\n]", name)]
    )


def _oldest_first(source: Source, files: list[RemoteFile]) -> list[RemoteFile]:
    """Dates in the names count for more than the order in which the files were copied there."""
    are_dated = all(_date_of(source, file.name) for file in files)
    return sorted(files, key=lambda file: (are_dated and _date_of(source, file.name), file.modified or 0, file.name))


def _date_of(source: Source, name: str) -> tuple[int, ...]:
    found = next(filter(None, (re.search(pattern, name) for pattern in DATES)), None)
    return date_in(source.pattern, name) or (tuple(map(int, found.group("year", "month", "day"))) if found else ())


def _forget(gone: list[SeenFile], last: SeenFile | None) -> None:
    """Only the oldest. A folder that looks empty for a moment must not have all of its files delivered again."""
    for place, seen in enumerate(sorted(gone, key=lambda seen: -seen.pk)):
        if seen is not last and (place >= REMEMBERED or not seen.stamp):
            seen.delete()
        elif seen.noticed_at:
            seen.close(seen.stamp)


def _stamp(file: RemoteFile) -> list[float | None]:
    return [file.size, file.modified]


def _has_settled(source: Source, seen: SeenFile, file: RemoteFile) -> bool:
    """Two looks are compared, since the server's clock may be set to anything."""
    if seen.look == _stamp(file):
        return seen.has_settled
    if not seen.noticed_at:
        source.note(Message("fetched.watching", file=storable(file.name)))
    seen.watch(_stamp(file))
    return False


def _check_is_not_late(source: Source, seen: SeenFile, file: RemoteFile) -> None:
    """It is reported once, and the next fetch goes on with the other files."""
    if not (day := _date_of(source, file.name)):
        return
    for path in source.seen.filter(turn__gt=0).order_by("-turn").values_list("path", flat=True):
        if same_but_for_date(newer := posixpath.basename(path), file.name):
            # One that was misdated into the future must not keep out all that follow.
            if day < _date_of(source, newer) <= timezone.localtime().timetuple()[:6]:
                seen.close(_stamp(file))
                raise RemoteError(Message("fetch_older", file=storable(file.name), newer=newer), is_lasting=True)
            return


def _download(source: Source, server: Server, folder: str, seen: SeenFile, file: RemoteFile, coming: list[str]) -> bool:
    """False if it has changed meanwhile."""
    remote_path, limit = posixpath.join(folder, file.name), configured_limits().file_bytes
    connections.check_size(file.size or 0, limit)
    with storage.workspace() as workspace:
        before = server.file(remote_path)
        with (path := workspace / "fetched").open("wb") as local:
            size = server.download(remote_path, local, limit)
        if (after := server.file(remote_path)) != before or file.size not in (None, after.size):
            seen.watch(_stamp(after))
            return False
        if after.size not in (None, size):
            raise connections.cut_off(server.host)
        take(source, seen, storable(file.name), path, _stamp(file), coming)
    return True
