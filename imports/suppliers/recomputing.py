"""Runs today's steps and lists on a supplier's stored values, as a preview or for real. Guards apply as ever."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.accounts.access import Ability, may
from imports.jobs.attempt import Attempt
from imports.jobs.intake import submit
from imports.jobs.models import Channel, Job, Status
from imports.projects.models import Project
from imports.suppliers import runs
from imports.suppliers.article_jobs import ArticlesRequest
from imports.suppliers.models import Supplier
from imports.suppliers.plans import plan_for
from imports.suppliers.versions import SupplierVersion
from transformations import InputFile
from transformations.catalogue.delivering import NextVersion
from transformations.catalogue.version import ArticleVersion


class Recomputation(ArticlesRequest):
    kind = "recomputation"
    label = gettext_lazy("Recomputation of articles")
    needs_files = False
    cause = SupplierVersion.Cause.RECOMPUTATION

    def freeze(self, job: Job) -> None:
        supplier = self.freeze_supplier(job)
        if not may(job.created_by, Ability.CONFIGURE, job.organization_id):
            raise PermissionDenied(_("Only a manager, IT or an admin may recompute articles."))
        if not (supplier.live and supplier.live.records):
            raise ValidationError(_("“{name}” has no articles yet.").format(name=supplier))
        job.name, job.plan = str(self.label), plan_for(supplier) | {"formats": [], "must_fit": False}
        self.freeze_lists(job)

    def make(self, attempt: Attempt, files: Sequence[InputFile], before: ArticleVersion) -> NextVersion:
        return runs.rework(attempt, attempt.job, before)


class RecomputationPreview(Recomputation):
    """Its version is never published, and goes when the job expires."""

    kind = "recompute_preview"
    label = gettext_lazy("Preview of a recomputation")
    is_short_lived = True

    def must_wait(self, job: Job) -> bool:
        return False


def recompute(supplier: Supplier, user: Any, preview: bool = False, channel: str = Channel.ADMIN) -> Job:
    """A second click gives the job that is still queued."""
    request = (RecomputationPreview if preview else Recomputation)(supplier=supplier.pk)
    with request.locked():
        wanted = Job(organization=supplier.organization, created_by=user)
        request.freeze(wanted)
        last = supplier.jobs.first()
        is_same = last and (last.kind, last.status, last.plan) == (request.kind, Status.QUEUED, wanted.plan)
        if last and is_same and not last.publication and last.request_json["lists"] == wanted.request_json["lists"]:
            return last
        return submit(request, [], supplier.organization, user, channel)


@transaction.atomic
def recompute_project(project: Project, user: Any, preview: bool = False, channel: str = Channel.ADMIN) -> list[Job]:
    """One job for each supplier that has articles. If one cannot be started, none is."""
    suppliers = Supplier.objects.filter(project=project, live__records__gt=0).order_by("pk")
    list(suppliers.select_for_update(of=["self"]).values_list("pk"))  # before the project's lock, as deliveries do
    return [recompute(supplier, user, preview, channel) for supplier in suppliers]
