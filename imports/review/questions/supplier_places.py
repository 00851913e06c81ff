"""Where a supplier's answer is kept, so that it reaches no other supplier's files."""

from functools import cached_property
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from imports.files.models import InputFormat
from imports.jobs.models import Job
from imports.review.questions.keeping import Place, Question
from imports.suppliers.models import Supplier
from imports.suppliers.templates import OF_TEMPLATE
from transformations import Plan
from transformations.names import quote
from transformations.options.answers import GivenAnswer
from transformations.options.keeping import with_answer


class InOwnFormat(Place):
    @cached_property
    def used(self) -> dict[str, Any]:
        return dict(next(each for each in self.job.plan["formats"] if each["name"] == self.found["format"]))

    @cached_property
    def row(self) -> InputFormat:
        own = [each.pk for each in self.job.supplier.formats] if self.job.supplier else []
        if found := self._rows(InputFormat).filter(pk__in=own, name=self.found["format"]).first():
            return found
        raise ValidationError(_("The format that read this file is no longer among the supplier's, or was renamed."))

    @property
    def name(self) -> str:
        return _("the input format {name}").format(name=quote(self.row.name))

    def settings(self) -> tuple[Any, Any]:
        now = self.row.params
        return self.used["params"], now

    def answered(self, settings: Any, answer: GivenAnswer) -> Any:
        params = with_answer(settings, answer)
        Plan.parse({"formats": [self.row.as_json() | {"params": params}]})
        return params

    def save(self, settings: Any) -> None:
        self.row.params = settings
        self.row.save()


class InSupplier(Place):
    """For a file that no format read, or one that others use too, and for the fields of the shared project."""

    @cached_property
    def supplier(self) -> Supplier:
        if (found := self._rows(Supplier).filter(pk=self.job.supplier_id or 0).first()) is None:
            raise ValidationError(_("The supplier no longer exists."))
        return found

    @property
    def name(self) -> str:
        return _("the settings of the supplier {name}").format(name=quote(self.supplier.name))

    def settings(self) -> tuple[Any, Any]:
        return self.job.plan["answers"], self.supplier.answers

    def answered(self, settings: Any, answer: GivenAnswer) -> Any:
        about = {"value"}
        kept = {repr(GivenAnswer(**each).model_dump(exclude=about)): each for each in settings}
        answers = list((kept | {repr(answer.model_dump(exclude=about)): answer.model_dump()}).values())
        Plan.parse({"answers": answers})
        return answers

    def save(self, settings: Any) -> None:
        self.supplier.answers = settings
        self.supplier.save(update_fields=["answers"])


class InTemplate(InSupplier):
    """How someone fills in the template says nothing about the supplier's own files."""

    def settings(self) -> tuple[Any, Any]:
        return self.supplier.answers, self.supplier.answers

    def answered(self, settings: Any, answer: GivenAnswer) -> Any:
        return super().answered(settings, answer.model_copy(update={"part": OF_TEMPLATE + answer.part}))


def place_of_supplier(job: Job, question: Question, value: Any) -> Place:
    if "template" in job.plan and question["scope"] == "format":
        return InTemplate(job, question, value)
    has_format = question["scope"] == "format" and job.supplier and job.supplier.has_formats_to_itself()
    return (InOwnFormat if has_format else InSupplier)(job, question, value)
