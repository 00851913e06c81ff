"""Runs a conversion, writes its files and tells the user what happened."""

from __future__ import annotations

import json
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from sdm.convert.configuration import WrongCall, load_plan, load_references
from sdm.limits import changed_limits
from transformations import InputFile, Limits, Plan, Refusal, Result, run
from transformations.names import counted, quote

DONE, REFUSED, WRONG_CALL, REJECTED_ROWS = range(4)
INTERRUPTED = 130
SHOWN_REJECTS = 10


def convert(arguments: Namespace) -> int:
    try:
        result = _convert(arguments, load_plan(arguments))
    except Refusal as refusal:
        # A step often misses a column only because the format that names it did not fit.
        for misfit in refusal.misfits if refusal.format is None else ():
            if misfit["reason"].rstrip(".") not in str(refusal):
                _tell(f"Notice: Format {quote(misfit['format'])} does not fit: {misfit['reason'].rstrip('.')}.")
        return _fail(f"Refused: {refusal}", REFUSED)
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


def _convert(arguments: Namespace, plan: Plan) -> Result:
    try:
        limits = Limits(**changed_limits())
    except ValueError as error:
        raise WrongCall(error) from None
    files = [InputFile(path) for path in arguments.files]
    references = load_references(arguments, plan, limits)
    result = run(
        files, plan, references=references, limits=limits, progress=_show_progress if sys.stderr.isatty() else None
    )
    if arguments.rejects:
        with _replacing(arguments.rejects) as target:
            result.write_rejected(target, as_workbook=arguments.rejects.suffix.lower() == ".xlsx")
    with _replacing(arguments.output) as target:
        result.write(plan.outputs[0], target)
    if arguments.report:
        with _replacing(arguments.report) as target:
            target.write(json.dumps(result.report.as_json(), indent=2, ensure_ascii=False).encode(errors="replace"))
    return result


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
    matched = f'Format "{report.format}". ' if report.format else ""
    _tell(
        f"{matched}{counted(rows.read, 'row')} read: "
        f"{rows.output:,} output, {rows.rejected:,} rejected, {rows.filtered:,} filtered."
    )


def _show_progress(label: str, fraction: float) -> None:
    _tell(f"{label}… {fraction:.0%}", end="")


def _tell(message: str, end: str = "\n") -> None:
    print("\r\033[K" if sys.stderr.isatty() else "", message, sep="", end=end, file=sys.stderr, flush=True)


def _fail(message: str, status: int) -> int:
    _tell(message)
    return status
