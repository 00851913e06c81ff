"""Tells half a file from a whole one, where a client closed a cancelled upload just as it would a finished one."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import PurePath

from imports.deliveries.earlier import overtaken_inputs, published_inputs
from imports.deliveries.sftp.models import Ending, State
from imports.files.limits import configured_limits
from imports.files.models import Upload
from imports.files.uploads import have_same_content
from imports.jobs.models import Job
from imports.masterdata.versioned import Versioned
from transformations import InputFile, Refusal
from transformations.messages.message import Message
from transformations.readers.file import detect_type

VERSIONS = 10
TAIL_BYTES = 2**15
LINE_ENDS = (b"\n", b"\r")
SEPARATORS = (b";", b",", b"\t", b"|")
# This many earlier files, which differ in size by no more than this share, show what size to expect.
STEADY_FILES, STEADY_SHARE = 3, 0.8


class TextFile:
    def __init__(self, upload: Upload) -> None:
        self.upload = upload

    @cached_property
    def ending(self) -> str | None:
        """How its latest upload by SFTP ended, if it had one."""
        return self.upload.deliveries.filter(state=State.FINISHED).values_list("ending", flat=True).first()

    @cached_property
    def tail(self) -> bytes:
        """Without the zeros of UTF-16, and the mark with which DOS programs end a file."""
        with self.upload.file.open("rb") as file:
            file.seek(max(self.upload.size - TAIL_BYTES, 0))
            return file.read().replace(b"\0", b"").removesuffix(b"\x1a")

    @property
    def has_line_end(self) -> bool:
        return self.tail.endswith(LINE_ENDS)

    @property
    def has_short_last_line(self) -> bool:
        lines = [line for line in self.tail.splitlines()[self.upload.size > TAIL_BYTES :] if line][-20:]
        if self.has_line_end or len(lines) < 2:
            return False
        usual, separator = max((min(line.count(mark) for line in lines[:-1]), mark) for mark in SEPARATORS)
        return lines[-1].count(separator) < usual

    def stops_within_a_line_of(self, other: "TextFile") -> bool:
        """A file that only lacks the other's last lines is an ordinary delivery with fewer records."""
        if self.has_line_end or self.upload.size >= other.upload.size:
            return False
        with self.upload.file.open("rb") as ours, other.upload.file.open("rb") as theirs:
            while chunk := ours.read(2**20):
                if chunk != theirs.read(len(chunk)):
                    return False
            return not theirs.read(2).lstrip(b"\0").startswith(LINE_ENDS)


def cut_off(job: Job, owner: Versioned, files: Sequence[InputFile]) -> str:
    for position, (upload, file) in enumerate(zip(job.uploads, files, strict=True)):
        new = TextFile(upload)
        if new.ending in (None, Ending.AS_ANNOUNCED) or not is_text(file):
            continue
        taken = [entry.upload for entry in published_inputs(owner, VERSIONS).filter(position=position)]
        if any(have_same_content([upload], [other]) for other in taken):
            continue
        overtaken = [entry.upload for entry in overtaken_inputs(job).filter(position=position)]
        published, pending = (
            [TextFile(other) for other in each if _suffix(other) == _suffix(upload)] for each in (taken, overtaken)
        )
        # Nobody has judged a pending file yet, so it can cast doubt on this one, but never excuse it.
        if sign := _sign(new, published) or (pending and _sign(new, [*pending, *published])):
            return Message("held.cut_off", file=upload.name, sign=sign)
    return ""


def _sign(new: TextFile, earlier: Sequence[TextFile]) -> Message | None:
    """What the published files also show is the sender's habit, so a person is asked about it only once."""
    if new.ending == Ending.FULL_BLOCK and [other.ending for other in earlier[:2]] != [Ending.FULL_BLOCK] * 2:
        return Message("cut_off.block")
    if new.has_line_end:
        return None
    if any(map(new.stops_within_a_line_of, earlier)):
        return Message("cut_off.prefix")
    if earlier and all(other.has_line_end for other in earlier):
        return Message("cut_off.line_end")
    if new.has_short_last_line and not any(other.has_short_last_line for other in earlier):
        return Message("cut_off.short_line")
    sizes = [other.upload.size for other in earlier]
    is_steady = len(sizes) >= STEADY_FILES and min(sizes) >= max(sizes) * STEADY_SHARE
    return Message("cut_off.size") if is_steady and new.upload.size < min(sizes) * STEADY_SHARE else None


def is_text(file: InputFile) -> bool:
    """Half a workbook or XML file cannot be read at all."""
    try:
        return detect_type(file, configured_limits()) == "csv"
    except Refusal:  # only an import script reads it
        return False


def _suffix(upload: Upload) -> str:
    return PurePath(upload.name).suffix.lower()
