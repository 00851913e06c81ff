"""A supplier's Deliveries and Versions, which are the pages of lists in the supplier's frame."""

from collections.abc import Sequence
from functools import partial

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from imports.accounts.access import Ability
from imports.jobs.models import Job
from imports.jobs.requests import kinds_with
from imports.masterdata.admin import versions
from imports.suppliers import publishing
from imports.suppliers.admin.suppliers import SupplierAdmin
from imports.suppliers.models import Supplier
from imports.suppliers.versions import SupplierVersion

page = SupplierAdmin.page
SupplierAdmin.tabs += [(20, "deliveries", _("Deliveries")), (30, "versions", _("Versions"))]

page("versions/", "versions")(versions.versions)
page("versions/<int:version_id>/", "changes")(versions.changes)
page("versions/<int:version_id>/restore/", "restore", Ability.CONFIGURE, post=True)(
    partial(versions.go_back, publishing.restore)
)


@page("deliveries/", "deliveries")
def deliveries(admin: SupplierAdmin, request: HttpRequest, supplier: Supplier) -> HttpResponse:
    def made_by(jobs: Sequence[Job]) -> QuerySet[SupplierVersion]:
        return supplier.versions.filter(job__in=jobs).exclude(cause=SupplierVersion.Cause.APPROVAL)

    jobs = supplier.jobs.filter(kind__in=kinds_with(is_short_lived=False))
    return versions.deliveries(admin, request, supplier, jobs, made_by)
