"""Dry runs of a supplier's own steps, followed by its project's. Nothing is published."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.utils.translation import gettext_lazy

from imports.jobs.models import Job
from imports.projects.dry_runs import ProjectDryRun
from imports.suppliers.models import Supplier
from imports.suppliers.plans import plan_for
from transformations.table.reference import References


class SupplierDryRun(ProjectDryRun):
    kind = "supplier_dry_run"
    label = gettext_lazy("Dry run of a supplier")

    supplier: int

    def freeze(self, job: Job) -> None:
        job.supplier = supplier = Supplier.objects.get(pk=self.supplier, organization=job.organization_id)
        job.project, job.target_name = supplier.project, supplier.name
        job.plan = plan = plan_for(supplier, self.input_format)
        plan["steps"][: plan["articles"]["own_steps"]] = self.steps
        plan["articles"]["own_steps"] = len(self.steps)
        plan["answers"] += [answer.model_dump() for answer in self.answers]
        self.check_plan(job)

    @contextmanager
    def references(self, job: Job) -> Iterator[References]:
        """An update is laid over the live articles, as its delivery would be."""
        with super().references(job) as lists, ExitStack() as files:
            if job.supplier and (live := job.supplier.live):
                lists = {**lists, **live.references(files)}
            yield lists
