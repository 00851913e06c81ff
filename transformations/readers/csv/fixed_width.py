"""Text whose columns stand at fixed places. It is cut at those, and then read like any CSV file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest

import numpy as np

from transformations.context import Context
from transformations.limits import Limits
from transformations.messages.errors import Misfit, Refusal
from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.readers.cell_kinds import in_a_line
from transformations.readers.csv.layout import Head
from transformations.readers.csv.records import NO_SEPARATOR, Dialect
from transformations.readers.encoding import Bytes, line_at
from transformations.table import threads
from transformations.table.spool import joined_bytes
from transformations.table.table import Table

CUT = Dialect("\x1e", quote="\x02")  # characters that no text holds
JUDGED_BYTES, JUDGED_LINES, WIDEST = 200_000, 500, 2_000
RULE = re.compile(r"[-=_*+ ]*")


def cut_head(data: Bytes, starts: Sequence[int], skip_rows: int | None, limits: Limits) -> Head:
    """`starts` count characters from 1."""
    from transformations.readers.csv.cutting import in_batches

    limits.check_table(Message("subject.whole_file"), line_at(data, len(data)) - 2, len(starts))
    places = sorted({1, *starts})
    rows = threads.ahead(lambda lines: lines.separated(places, CUT.separator), in_batches(data, len(places)))
    head = Head(joined_bytes(rows, len(data)), skip_rows, CUT)
    head.declared = CUT.separator
    return head


def first_lines(data: Bytes) -> list[str]:
    lines = re.split(r"\r\n?|\n", str(data[:JUDGED_BYTES], "utf-8", "ignore"))
    return [line[:WIDEST] for line in (lines[:-1] if len(data) > JUDGED_BYTES else lines)[:JUDGED_LINES]]


def proposed_starts(data: Bytes) -> list[int]:
    """A column starts after a gap that runs down the table. A single space may be one between words."""
    lines = [line.rstrip() for line in first_lines(data) if not RULE.fullmatch(line)]
    spaced = [line for line in lines if "  " in line.strip()] or lines
    if not lines:
        return [1]
    # Titles and footers are shorter than the table's rows.
    usual = np.median([len(line) for line in spaced])
    lines = [line for line in spaced if len(line) >= usual / 2]
    ink = np.array(list(zip_longest(*lines, fillvalue=" "))) != " "  # by place, then line
    used = ink.sum(axis=1) > len(lines) // 25
    starts = [1]
    for place in (np.flatnonzero(used[1:] & ~used[:-1]) + 1).tolist():
        end = place + int(np.argmin(np.append(used[place:], False)))
        is_wide = (~ink[max(place - 2, 0)] | ~ink[place]).mean() > 0.3
        has_name = ink[place:end, 0].any() and ink[starts[-1] - 1 : place, 0].any()
        is_full = ink[place].mean() > 0.9 and len(lines) > 3
        if used[:place].any() and (
            (is_wide and ink[place:end].any(axis=0).mean() > 0.5) or (has_name and (is_wide or is_full))
        ):
            # A rare long number reaches further to the left than the others.
            while place > starts[-1] + 1 and ink[place - 1].any() and not ink[place - 2 : place].any(axis=1).all():
                place -= 1
            starts.append(place + 1)
    return starts


def is_separated(head: Head) -> bool:
    """A comma that leaves the first lines whole, or stands between digits, is a decimal mark."""
    if (separator := head.detect()) != ",":
        return separator != NO_SEPARATOR
    splitting = [re.search(r"(?<![0-9]),|,(?![0-9])", line) for line in first_lines(head.data)[:50] if line.strip()]
    return sum(map(bool, splitting)) > 0.9 * len(splitting)


def check_cut_suits(head: Head, starts: Sequence[int]) -> None:
    if is_separated(head) or not any(len(line) >= max(starts) for line in first_lines(head.data)):
        raise Misfit(Message("misfit.separated"))


def looks_fixed(head: Head) -> bool:
    lines = [line.strip() for line in first_lines(head.data)[:50] if not RULE.fullmatch(line)]
    is_padded = len(lines) > 1 and sum("  " in line for line in lines) > 0.6 * len(lines)
    return is_padded and not is_separated(head) and len(proposed_starts(head.data)) > 1


def ask_if_fixed(head: Head, context: Context) -> None:
    if not looks_fixed(head):
        return
    starts, lines = proposed_starts(head.data), [line for line in first_lines(head.data) if "  " in line.strip()][:3]
    cut = [in_a_line(line[start - 1 : end - 1] for start, end in pairwise([*starts, WIDEST])) for line in lines]
    answers = [Answer(starts, Message("fixed_width.cut"), cut), Answer([], Message("fixed_width.whole"), lines)]
    context.report.ask(Question(Message("fixed_width"), "column_starts", answers))
    raise Refusal(Message("fixed_width"))


def settle_crossing(table: Table, data: Bytes, starts: Sequence[int], label: str, context: Context) -> Table:
    """Where most rows leave a gap before a column, one that does not may have slipped."""
    from transformations.readers.csv.cutting import in_batches

    choice, origin = context.reading(label).crossing_values, table.origins[0]
    if choice == "keep" or not len(table) or max(starts) == 1:
        return table
    places = sorted({*starts} - {1})
    bits = np.concatenate(list(threads.ahead(lambda lines: lines.crossing(places), in_batches(data, len(places)))))
    bits, rows = bits[origin.row_numbers[origin.index] - 1], np.zeros(len(table), bool)
    for place in range(len(places)):
        crosses = bits[:, place // 8] & (0x80 >> place % 8) > 0
        rows |= crosses & (crosses.mean() < 0.5)
    if not rows.any():
        return table
    if choice == "skip":
        return context.pass_over(table, rows, Message("crossing_values.skipped"))
    first = np.flatnonzero(rows)[:3].tolist()
    shows = [in_a_line(column.text[row].as_py() for column in table.columns.values()) for row in first]
    answers = [Answer("keep", Message("crossing_values.keep"), shows), Answer("skip", Message("answer.skip_rows"))]
    return context.set_aside(table, rows, Question(Message("crossing_values"), "crossing_values", answers))
