"""Which of an archive's tables are read."""

from __future__ import annotations

import glob
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from fnmatch import fnmatchcase
from functools import partial

from transformations.context import Context
from transformations.input_file import InputFile
from transformations.limits import in_bytes
from transformations.masterdata.patterns import matching_names
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.messages.report import NAMED_PICTURES
from transformations.plan import Delivery
from transformations.readers.archives.contents import contents_of, pictures_in
from transformations.readers.datanorm.sets import gathered
from transformations.readers.match import OpenFile, fitting

OPTION = "file_in_zip"
OFFERED = 30
CHANGING = re.compile(r"(?=[-_. 0-9]*[0-9]{4})[0-9](?:[-_. ]?[0-9])*")  # a date, or a running number


@contextmanager
def unpacked(archive: InputFile, delivery: Delivery, context: Context) -> Iterator[list[InputFile]]:
    """The files that stand for the archive in the delivery."""
    with contents_of(archive, context.limits) as contents:
        chosen, report = choose(contents.tables, delivery, context), context.report
        context.budget.supplied += sum(file.path.stat().st_size for file in chosen)
        unread = [*(file.label for file in contents.tables if file not in chosen), *contents.others]
        report.tell(Message("files_not_read", name=archive.label), len(unread), unread)
        report.unpacked += [file.label for file in chosen]
        if contents.pictures:
            context.pictures.archives.append(partial(pictures_in, archive, context.limits))
            report.picture_count += len(contents.pictures)
            report.pictures = [*report.pictures, *contents.pictures][:NAMED_PICTURES]
        yield chosen


def choose(tables: list[InputFile], delivery: Delivery, context: Context) -> list[InputFile]:
    kept = getattr(delivery.reader, OPTION, None)
    stated = next((each.value for each in reversed(context.answers) if each.option == OPTION), kept)
    if len(gathered(tables, context.limits)) == 1:
        return tables
    if stated:
        found = _matching(stated, tables)
        if len(found) == 1 or (found and delivery.merge):
            return found
    for input_format in delivery.formats:
        found = _matching(getattr(input_format.params, OPTION, None) or "", tables)
        if len(found) == 1 or (found and delivery.merge):
            with suppress(Refusal), closing(OpenFile(found[0], context.limits)) as opened:
                if fitting(opened.judge([input_format], context)):
                    return found
    return _by_patterns(tables, delivery.patterns) or _ask(tables, delivery, context)


def _bare(file: InputFile) -> str:
    return file.label.rpartition("/")[2]


def _matching(pattern: str, tables: Sequence[InputFile]) -> list[InputFile]:
    """A pattern without a folder finds its file in any, unless one lies at the top."""
    wanted = pattern.casefold()
    found = [file for file in tables if fnmatchcase(file.label.casefold(), wanted)]
    return found or [file for file in tables if fnmatchcase(_bare(file).casefold(), wanted)]


def _by_patterns(tables: Sequence[InputFile], patterns: Sequence[str]) -> list[InputFile]:
    """A list's files, in the order of its patterns, if none of these leaves a choice."""
    names = list(map(_bare, tables))
    matches = [matching_names(pattern, names) for pattern in patterns]
    found = [tables[names.index(each[0])] for each in matches if each]
    return found if all(len(each) < 2 for each in matches) and len(set(found)) == len(found) else []


def _lasting(file: InputFile, tables: Sequence[InputFile]) -> str:
    """The loosest pattern that finds only this file, so that it finds next month's too."""
    spellings = ("*".join(map(glob.escape, CHANGING.split(name))) for name in (_bare(file), file.label))
    return next((each for each in spellings if _matching(each, tables) == [file]), glob.escape(file.label))


def _ask(tables: Sequence[InputFile], delivery: Delivery, context: Context) -> list[InputFile]:
    answers = [
        Answer(
            _lasting(file, tables), Message("several_tables.one", name=file.label), [in_bytes(file.path.stat().st_size)]
        )
        for file in sorted(tables, key=lambda file: -file.path.stat().st_size)[:OFFERED]
    ]
    if delivery.merge:
        answers.append(Answer("*", Message("several_tables.all")))
    message = Message("several_tables", names=[file.label for file in tables])
    context.report.ask(Question(message, "file_in_zip", answers))
    raise Refusal(message)
