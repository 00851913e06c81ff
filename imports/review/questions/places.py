"""Where an answer is kept: in the input format, the project's field, or the list's configuration."""

from functools import cached_property
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from imports.configuration.steps import numbering_steps, parse_steps, replace_steps
from imports.files.models import InputFormat
from imports.jobs.models import Job
from imports.masterdata.models import MasterDataList
from imports.projects.format_naming import name_from
from imports.projects.models import Project
from imports.projects.own_formats import is_shared
from imports.review.questions.keeping import Place, Question
from imports.review.questions.supplier_places import place_of_supplier
from transformations import Plan, Refusal
from transformations.masterdata.keeping import with_list_answer
from transformations.names import distinct, fold, quote
from transformations.options.answers import GivenAnswer
from transformations.options.keeping import with_answer, with_field_answer


class InFormat(Place):
    """The format that read the file. A file that had none, or one that all suppliers share, gets its own."""

    @cached_property
    def used(self) -> dict[str, Any] | None:
        return next((each for each in self.job.plan["formats"] if each["name"] == self.found["format"]), None)

    @cached_property
    def row(self) -> InputFormat:
        request, formats = self.job.request_json, list(self._rows(InputFormat))
        if request.get("format") is not None or request.get("input_format") == "none":
            raise ValidationError(_("This file was run without the saved formats. The wizard can save one for it."))
        if self.used and not is_shared(self.used):
            if found := next((each for each in formats if each.name == self.used["name"]), None):
                return found
            raise ValidationError(_("The format that read this file has been renamed or deleted."))
        if not (own := self.found.get("plain_format")):
            raise ValidationError(_("Nothing tells this supplier's files from others. The wizard can make a format."))
        if self.used and _has_exceptions(self.job.plan["steps"], self.used["name"]):
            raise ValidationError(_("All suppliers share this format, and the mapping's exceptions go by its name."))
        # An answer to this job's other question, or to another job's, may have made it by now.
        headless = with_answer(own["params"], GivenAnswer(option="has_header", value=False))
        marks, known = [_marks(own["params"]), _marks(headless)], {each["name"] for each in self.job.plan["formats"]}
        made = (each for each in formats if each.name not in known and _marks(each.params) in marks)
        name = distinct(name_from(self.job.name), {each.name for each in formats})
        return next(made, None) or InputFormat(organization_id=self.job.organization_id, name=name, **own)

    @property
    def name(self) -> str:
        text = _("the input format {name}") if self.row.pk else _("a new input format, {name}")
        return text.format(name=quote(self.row.name))

    def settings(self) -> tuple[Any, Any]:
        now = self.row.params
        return (self.used if self.used and not is_shared(self.used) else self.found["plain_format"])["params"], now

    def answered(self, settings: Any, answer: GivenAnswer) -> Any:
        params = with_answer(settings, answer)
        Plan.parse({"formats": [self.row.as_json() | {"params": params}]})
        return params

    def save(self, settings: Any) -> None:
        is_new, self.row.params = not self.row.pk, settings
        self.row.save()
        # As the last one it takes no file from another format. Only the shared one must come after it.
        if is_new and self.used:
            order = list(self._rows(InputFormat).order_by("position", "pk").values_list("name", flat=True))
            if self.used["name"] in order:
                self.row.move(order.index(self.used["name"]) - order.index(self.row.name))

    def used_by(self, request: Any) -> Any:
        is_automatic = request.input_format == "automatic" and self.used and self.used["name"] == self.row.name
        return request if is_automatic else request.model_copy(update={"input_format": self.row.pk})


def _has_exceptions(steps: list[dict[str, Any]], format_name: str) -> bool:
    fields = [field for step in steps if step["type"] == "mapping" for field in step.get("fields", [])]
    named = [each.get("format") or "" for field in fields for each in field.get("exceptions", [])]
    return fold(format_name) in map(fold, named)


def _marks(params: dict[str, Any]) -> tuple[Any, Any]:
    """What a format knows its files by."""
    first = (params.get("sheets") or params.get("sources") or [params])[0]
    return first.get("name") or first.get("sender"), first.get("columns")


class InField(Place):
    @cached_property
    def project(self) -> Project:
        if (project := self._rows(Project).filter(pk=self.job.project_id or 0).first()) is None:
            raise ValidationError(_("The project no longer exists."))
        return project

    @property
    def name(self) -> str:
        text = _("the field {field} of the project {name}")
        return text.format(field=quote(self.question["part"]), name=quote(self.project.name))

    def settings(self) -> tuple[Any, Any]:
        return self.job.plan["steps"], [step.as_json() for step in self.project.steps.all()]

    def answered(self, settings: Any, answer: GivenAnswer) -> Any:
        return parse_steps(with_field_answer(settings, answer))

    def save(self, settings: Any) -> None:
        with numbering_steps(settings):
            replace_steps(self.project, settings)


class InList(Place):
    @cached_property
    def master_list(self) -> MasterDataList:
        if (found := self._rows(MasterDataList).filter(pk=self.job.master_list_id or 0).first()) is None:
            raise ValidationError(_("The list no longer exists."))
        return found

    @property
    def name(self) -> str:
        return _("the configuration of the list {name}").format(name=quote(self.master_list.name))

    def settings(self) -> tuple[Any, Any]:
        if self.question["part"] and self.job.inputs.count() > 1:
            raise ValidationError(_("It is about one file, and the list's settings hold for all its files."))
        return self.job.plan["list_import"]["config"], self.master_list.config

    def answered(self, settings: Any, answer: GivenAnswer) -> Any:
        try:
            config = with_list_answer(settings, answer)
        except Refusal:
            # Only an input format has such an option.
            if "input_format" in settings or not (plain := self.found.get("plain_format")):
                raise
            config = with_list_answer(settings | {"input_format": plain["params"]}, answer)
        Plan.parse({"list_import": {"list_type": self.master_list.list_type, "config": config}})
        return config

    def save(self, settings: Any) -> None:
        self.master_list.config = settings
        self.master_list.save()


def place_for(job: Job, question: Question, value: Any = None) -> Place:
    if "articles" in job.plan:
        return place_of_supplier(job, question, value)
    if "list_import" in job.plan:
        return InList(job, question, value)
    return (InField if question["scope"] == "field" else InFormat)(job, question, value)
