"""A DATANORM delivery is often several files: articles, prices, discount groups and product groups."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from transformations.input_file import InputFile
from transformations.limits import Limits
from transformations.messages.errors import Refusal
from transformations.readers.file import detect_type


@dataclass(frozen=True)
class FileSet(InputFile):
    """Stands for all its members, wherever one file is expected."""

    members: tuple[InputFile, ...] = ()


def is_datanorm(file: InputFile, limits: Limits) -> bool:
    try:
        return detect_type(file, limits) == "datanorm"
    except Refusal:
        return False


def gathered(files: Sequence[InputFile], limits: Limits) -> Sequence[InputFile]:
    """One set, if all of these are DATANORM files by their content. Otherwise they stay as they are."""
    if len(files) < 2 or not all(is_datanorm(file, limits) for file in files):
        return files
    # Their names number them, and a later file overrules an earlier one.
    members = tuple(sorted(files, key=lambda file: file.label.casefold()))
    return [FileSet(members[0].path, members[0].label, members)]


def members_of(file: InputFile) -> Sequence[InputFile]:
    return file.members if isinstance(file, FileSet) else [file]
