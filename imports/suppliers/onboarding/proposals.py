"""The job that proposes a supplier's mapping. Its subject is the wizard's first job, which has the file."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel

from imports.configuration.earlier_mappings import earlier_mappings
from imports.configuration.steps import steps_of
from imports.files.limits import configured_limits
from imports.jobs.attempt import Attempt
from imports.jobs.models import Job, Status
from imports.jobs.requests import JobRequest
from imports.jobs.waking import QUICK_QUEUE
from imports.projects.models import Project
from imports.projects.wizard.proposals import Proposal
from imports.suppliers.models import Supplier, SupplierStep
from transformations import InputFile, Plan
from transformations.names import Names
from transformations.suggest.for_supplier import suggest_for_supplier
from transformations.suggest.layout import layout_fields
from transformations.suggest.new_layouts import ARTICLE_FIELDS, ARTICLE_KEY, steps_for

WITH_UNIT_PRICES = ("bmecat", "datanorm")


class Setup(BaseModel):
    """What the first page asked."""

    name: str = ""
    language: str = "en"
    project: int | None = None  # with none, the ready-made layout
    supplier: int | None = None  # who gets a further kind of file
    is_update: bool = False

    @classmethod
    def of(cls, start: Job) -> "Setup":
        return cls.model_validate(start.request_as(Proposal).supplier_setup)

    def saved(self, organization_id: int) -> tuple[Project | None, Supplier | None]:
        supplier = Supplier.objects.filter(organization_id=organization_id, pk=self.supplier or 0).first()
        project = Project.objects.filter(organization_id=organization_id, pk=self.project or 0).first()
        if (self.supplier and not supplier) or (self.project and not project):
            raise ValidationError(_("The supplier or its project has been deleted meanwhile. Start again."))
        return supplier.project if supplier else project, supplier


class MappingProposal(JobRequest):
    kind = "supplier_mapping"
    label = gettext_lazy("Mapping for a supplier")
    queue = QUICK_QUEUE
    is_short_lived = True
    has_page = False

    format: dict[str, Any]

    def freeze(self, job: Job) -> None:
        assert job.subject
        job.target_name = str(self.label)
        job.plan = {"formats": [{"name": _("the wizard's settings"), **self.format}], "must_fit": True}

    def work(self, attempt: Attempt, files: Sequence[InputFile]) -> None:
        # Imported here, so that web processes never load the workbook and XML libraries.
        from transformations.suggest.formats.look import first_that_fits

        job = attempt.job
        assert job.subject
        project, supplier = Setup.of(job.subject).saved(job.organization_id)
        steps = steps_of(project) if project else steps_for(ARTICLE_FIELDS)
        outputs = [output.as_json() for output in project.output_formats.all()] if project else []
        key = project.key if project else ARTICLE_KEY
        fields = layout_fields(Plan.parse({"steps": steps, "outputs": outputs}), key)
        proposal = suggest_for_supplier(
            attempt.convert(files).table,
            fields,
            earlier_mappings(job.organization_id),
            _spellings_in(project),
            has_unit_prices=self.format["file_type"] in WITH_UNIT_PRICES,
        )
        own = Plan.parse({"formats": [each.as_json() for each in supplier.formats] if supplier else []}).formats
        fitting = first_that_fits(files[0], own, configured_limits()) if own else None
        attempt.finish(
            Status.DONE,
            {
                "mapping": proposal,
                "key": [each.name for each in fields if Names(key).find(each.name)],
                "already_fits": fitting,
            },
        )


def _spellings_in(project: Project | None) -> dict[str, list[str]]:
    """What the project's other suppliers turn each field's values into."""
    spelt: dict[str, list[str]] = defaultdict(list)
    for step in (
        SupplierStep.objects.filter(supplier__project=project, type="mapping").order_by("pk") if project else ()
    ):
        for field in step.params.get("fields", []):
            for entry in field.get("transformations", []):
                spelt[field["name"]] += entry["values"].values() if entry["name"] == "map_values" else []
    return spelt
