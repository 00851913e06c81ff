"""A dry run's first answer: the stages on the first rows of a large CSV file, shown while the whole file is tried."""

from collections.abc import Sequence
from contextlib import suppress

from imports.files import storage
from imports.files.limits import configured_limits
from imports.jobs.attempt import Attempt
from imports.jobs.models import Job, Status
from transformations import InputFile, Refusal
from transformations.readers.csv.first_lines import write_first_lines
from transformations.readers.file import detect_type
from transformations.review.walkthrough import Walkthrough

FIRST_ROWS = "first_rows"
FIRST_BYTES = 1_000_000


def show_first_rows(attempt: Attempt, files: Sequence[InputFile]) -> None:
    if len(files) != 1 or files[0].path.stat().st_size < 5 * FIRST_BYTES:
        return
    # Only the whole file's refusal is one.
    with suppress(Refusal), storage.workspace() as folder:
        start, walkthrough = InputFile(folder / "start", files[0].label), Walkthrough()
        if detect_type(files[0], configured_limits()) == "csv" and write_first_lines(files[0], start.path, FIRST_BYTES):
            report = attempt.convert([start], walkthrough.observe).report.as_json()
            found = {"rows": report["rows"], "stages": report["stages"], "walkthrough": walkthrough.stages}
            attempt.show_meanwhile({"format": report["format"], FIRST_ROWS: found})


def has_first_rows(job: Job) -> bool:
    return job.status == Status.RUNNING and FIRST_ROWS in job.report
