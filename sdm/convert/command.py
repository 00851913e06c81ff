"""Runs a conversion, writes its files and tells the user what happened."""

from __future__ import annotations

import json
import os
import re
import shlex
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from sdm.convert.configuration import WrongCall, load_plan, load_references
from sdm.limits import changed_limits
from transformations import InputFile, Limits, Plan, Refusal, Result, run, spooling
from transformations.messages.questions import Question
from transformations.names import CONTROL_CHARACTER, quote

DONE, REFUSED, WRONG_CALL, REJECTED_ROWS = range(4)
INTERRUPTED = 130
ON_DISK = "/var/tmp"
SHOWN_REJECTS, SHOWN_PLACES, SHOWN_MISFITS = 10, 3, 3


def convert(arguments: Namespace) -> int:
    try:
        with spooling(os.environ.get("TMPDIR") or _disk_folder()):
            result = _convert(arguments, load_plan(arguments))
    except Refusal as refusal:
        _tell(f"Refused: {refusal}")
        if refusal.format is None and refusal.cause.code == "missing_column":  # a format may have named that column
            for misfit in refusal.misfits[:SHOWN_MISFITS]:
                _tell(f"Notice: Format {quote(misfit['format'])} does not fit: {misfit['reason']}.")
        _ask(refusal.questions)
        return REFUSED
    except MemoryError:
        return _fail("Refused: The file needs more memory than there is. Split the file.", REFUSED)
    except WrongCall as error:
        return _fail(f"Wrong configuration: {error}", WRONG_CALL)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # the reader has left, as `head` does
        return DONE
    except OSError as error:
        return _fail(f"Cannot use {error.filename or 'a file'}: {error.strerror or error}", WRONG_CALL)
    except KeyboardInterrupt:
        return _fail("Stopped.", INTERRUPTED)
    _summarize(result, has_rejects_file=bool(arguments.rejects))
    return REJECTED_ROWS if result.report.rows.rejected else DONE


def _disk_folder() -> str:
    """/tmp is often held in memory."""
    if os.access(ON_DISK, os.W_OK):
        return ON_DISK
    from tempfile import gettempdir

    return gettempdir()


def _convert(arguments: Namespace, plan: Plan) -> Result:
    try:
        limits = Limits(**changed_limits())
    except ValueError as error:
        raise WrongCall(error) from None
    files = [InputFile(path) for path in arguments.files]
    references = load_references(arguments, plan, limits)
    progress = _show_progress if sys.stderr.isatty() else None
    try:
        result = run(files, plan, references=references, limits=limits, progress=progress)
    except Refusal as refusal:
        if refusal.questions:
            _write_report(
                arguments.report, {"refused": refusal.message, "questions": [q.as_json() for q in refusal.questions]}
            )
        raise
    if arguments.rejects:
        with _replacing(arguments.rejects) as target:
            result.write_rejected(target, as_workbook=arguments.rejects.suffix.lower() == ".xlsx")
    with _replacing(arguments.output) as target:
        result.write(plan.outputs[0], target)
    _write_report(arguments.report, result.report.as_json())
    return result


def _write_report(path: Path | None, report: dict[str, Any]) -> None:
    if path:
        with _replacing(path) as target:
            target.write(json.dumps(report, indent=2, ensure_ascii=False).encode(errors="replace"))


@contextmanager
def _replacing(path: Path | None) -> Iterator[IO[bytes]]:
    """A file appears whole or not at all, so a refusal never costs the output of an earlier run."""
    if path is None:
        _tell("", end="")
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif path.exists() and not path.is_file():
        with path.open("wb") as device:
            yield device
    else:
        path = path.resolve()
        partial = path.with_name(f".{os.getpid()}.partial")
        try:
            with partial.open("wb") as target:
                yield target
            if path.exists():
                partial.chmod(path.stat().st_mode)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def _summarize(result: Result, *, has_rejects_file: bool) -> None:
    report, rows = result.report, result.report.rows
    for notice in report.notices:
        _tell(f"Notice: {notice}")
    for rejection in result.rejections(SHOWN_REJECTS):
        _tell(f"Rejected {rejection}")
    if rows.rejected > SHOWN_REJECTS and not has_rejects_file:
        _tell("Add --rejects FILE to get all the rejected rows.")
    _ask(report.questions)
    matched = f'Format "{report.format}". ' if report.format else ""
    _tell(
        f"{matched}{rows.read:,} row{'s' * (rows.read != 1)} read: "
        f"{rows.output:,} output, {rows.rejected:,} rejected, {rows.filtered:,} filtered."
    )


def _ask(questions: list[Question]) -> None:
    for question in questions:
        places = f" [{'; '.join(question.places[:SHOWN_PLACES])}]" if question.places else ""
        _tell(f"Question {question.code}: {question.message}{places}")
        for answer in question.answers:
            value = answer.value if isinstance(answer.value, str) else json.dumps(answer.value)
            shown = f": {'; '.join(map(quote, answer.shows))}" if answer.shows else ""
            option = shlex.quote(re.sub(CONTROL_CHARACTER, " ", f"{question.id}={value}"))
            _tell(f"  --answer {option}  {answer.label}{shown}")


def _show_progress(label: str, fraction: float) -> None:
    _tell(f"{label}… {fraction:.0%}", end="")


def _tell(message: str, end: str = "\n") -> None:
    print("\r\033[K" if sys.stderr.isatty() else "", message, sep="", end=end, file=sys.stderr, flush=True)


def _fail(message: str, status: int) -> int:
    _tell(message)
    return status
