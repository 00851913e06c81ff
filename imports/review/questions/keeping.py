"""Keeps an answer as an ordinary option, unless that would overwrite a colleague's or reach too far."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import connection
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from imports.jobs.models import Job
from transformations import ConfigError, Refusal
from transformations.names import quote
from transformations.options.answers import GivenAnswer

Question = dict[str, Any]  # as a report has it


def given(question: Question, value: Any) -> GivenAnswer:
    return GivenAnswer(option=question["option"], value=value, scope=question["scope"], part=question["part"])


class Place:
    """The settings that one question's option belongs to."""

    def __init__(self, job: Job, question: Question, value: Any = None) -> None:
        self.job, self.question = job, question
        # The `format` that read the file, or else a `plain_format` for it. Some answers decide which that is.
        outcomes = (job.report.get("plain_format") or {}).get("by_answer") or [job.report]
        self.found = next((each for each in outcomes if each.get("value") == value), outcomes[0])

    @property
    def name(self) -> str:
        raise NotImplementedError

    def settings(self) -> tuple[Any, Any]:
        """As the job had them, and as they are now. Raises ValidationError if nothing can be kept here."""
        raise NotImplementedError

    def answered(self, settings: Any, answer: GivenAnswer) -> Any:
        """A checked copy."""
        raise NotImplementedError

    def save(self, settings: Any) -> None:
        raise NotImplementedError

    def used_by(self, request: Any) -> Any:
        """The request for a job that uses what was saved."""
        return request

    def obstacle(self, value: Any) -> str:
        """Why this answer can hold for one run only, if that is so."""
        try:
            self.answered(self.settings()[1], given(self.question, value))
        except ValidationError as error:
            return " ".join(error.messages)
        except (Refusal, ConfigError):
            return _("The settings have no place for this answer alone.")
        return ""

    def keep(self, value: Any) -> str:
        """Returns the place's name. Call it in a transaction."""
        then, now = self.settings()
        for other in self.question["answers"]:
            if other["value"] != value and self._holds(now, other["value"]) and not self._holds(then, other["value"]):
                text = _(
                    "Meanwhile, someone has kept the answer {label} in {place}. Run the job again to use that, "
                    "change it there, or answer without keeping."
                )
                raise ValidationError(text.format(label=quote(other["label"]), place=self.name))
        self.save(self.answered(now, given(self.question, value)))
        return self.name

    def _holds(self, settings: Any, value: Any) -> bool:
        return not self.obstacle(value) and self.answered(settings, given(self.question, value)) == settings

    def _rows(self, model: Any) -> QuerySet[Any]:
        rows: QuerySet[Any] = model.objects.filter(organization_id=self.job.organization_id).order_by("pk")
        return rows.select_for_update() if connection.in_atomic_block else rows
