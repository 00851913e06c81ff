"""A dry run's first answer: the stages on the first rows of a large file, shown while the whole file is tried."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from imports.files import storage
from imports.files.limits import configured_limits
from imports.jobs.attempt import Attempt
from imports.jobs.models import Job, Status
from transformations import InputFile, Refusal
from transformations.options.file_types import FILE_TYPES
from transformations.readers.csv.first_lines import write_first_lines
from transformations.readers.file import detect_type
from transformations.review.walkthrough import Walkthrough
from transformations.table.pages import MARK

FIRST_ROWS = "first_rows"
FIRST_BYTES = 1_000_000
XML = ("xml", *FILE_TYPES["xml"].also_reads)


def show_first_rows(attempt: Attempt, files: Sequence[InputFile]) -> None:
    if len(files) != 1 or files[0].path.stat().st_size < 5 * FIRST_BYTES:
        return
    # Only the whole file's refusal is one.
    with suppress(Refusal), storage.workspace() as folder:
        start, walkthrough = InputFile(folder / "start", files[0].label), Walkthrough()
        file_type = detect_type(files[0], configured_limits())
        if _write_start(files[0], file_type, start.path):
            result = attempt.convert([start], walkthrough.observe)
            if not result.report.rows.read or len(result.table.origins) > 1:
                return  # the partners of joined rows may lie further down
            for stage in walkthrough.stages if file_type in XML else ():  # a sample has other line numbers
                stage["places"] = [MARK] * len(stage["places"])
            report = result.report.as_json()
            found = {"rows": report["rows"], "stages": report["stages"], "walkthrough": walkthrough.stages}
            attempt.show_meanwhile({"format": report["format"], FIRST_ROWS: found})


def _write_start(file: InputFile, file_type: str, target: Path) -> bool:
    # Imported here, so that web processes never load the workbook and XML libraries.
    from transformations.suggest.formats.sample import write_sample

    if file_type == "csv":
        return write_first_lines(file, target, FIRST_BYTES)
    can_be_cut = file_type in ("excel", *XML)
    return can_be_cut and write_sample(file, target, configured_limits(), lambda *_: None, 3 * FIRST_BYTES)


def has_first_rows(job: Job) -> bool:
    return job.status == Status.RUNNING and FIRST_ROWS in job.report
