"""The job that reads someone's file of options or categories, and proposes what each column is for."""

from collections.abc import Sequence
from typing import Literal

from django.utils.translation import gettext_lazy

from imports.jobs import results
from imports.jobs.attempt import Attempt
from imports.jobs.models import Job, Status
from imports.jobs.requests import JobRequest
from imports.jobs.waking import QUICK_QUEUE
from transformations import InputFile, Refusal
from transformations.dictionaries.roles import option_roles, tree_roles
from transformations.dictionaries.tidying import MOST_COLUMNS, MOST_ROWS, columns_in
from transformations.messages.message import Message

SAMPLE_ROWS = 500
# A top category has few cells, and would pass for a heading. The page asks whether the first row is a record.
EVERY_ROW = {"has_header": True, **dict.fromkeys(("headings", "totals", "units_row"), "keep")}


class ListProposal(JobRequest):
    kind = "list_proposal"
    label = gettext_lazy("Options or categories from a file")
    queue = QUICK_QUEUE
    is_short_lived = True
    has_page = False

    name: str
    holds: Literal["options", "tree"]
    replaces: int | None = None  # a list

    def freeze(self, job: Job) -> None:
        answers = [{"option": option, "value": value} for option, value in EVERY_ROW.items()]
        job.target_name, job.plan = self.name, {"answers": answers}

    def work(self, attempt: Attempt, files: Sequence[InputFile]) -> None:
        result = attempt.convert(files)
        if rejected := result.rejections(1):
            raise Refusal(Message("unreadable_list", file=files[0].label, reason=rejected[0]))
        if len(result.table) > MOST_ROWS or len(result.table.columns) > MOST_COLUMNS:
            raise Refusal(Message("list_set_up.too_large", rows=MOST_ROWS, columns=MOST_COLUMNS))
        sample = {name: own.text[:SAMPLE_ROWS].to_pylist() for name, own in result.table.columns.items()}
        roles = tree_roles(sample) if self.holds == "tree" else option_roles(sample)
        columns = [
            {"name": name, "role": role, "samples": [cell[:80] for cell in dict.fromkeys(cells) if cell][:4]}
            for (name, cells), role in zip(sample.items(), roles, strict=True)
        ]
        attempt.finish(Status.DONE, attempt.store(result) | {"columns": columns})


def rows_of(proposal: Job) -> list[tuple[str, ...]]:
    with results.open_table(proposal, "output") as file:
        return list(zip(*columns_in(file).values(), strict=True))
