"""What is kept of a supplier: its history, and its versions under retention, until its organization goes."""

from datetime import timedelta

import pytest
from django.utils import timezone

from imports.accounts.models import Organization
from imports.configuration.models import Revision
from imports.files.models import InputFormat
from imports.jobs.models import Job
from imports.projects.history import PROJECTS
from imports.suppliers import decisions
from imports.suppliers.history import SUPPLIERS
from imports.suppliers.models import Supplier
from imports.suppliers.versions import SupplierVersion, version_live_at
from sdm.organization_deletion import delete_marked_organizations
from sdm.retention import apply_retention
from tests.admin.suppliers import LAYOUT, add_layout, add_supplier, deliver, prices


def ago(days):
    return timezone.now() - timedelta(days=days)


def test_a_deleted_supplier_comes_back_with_what_has_been_renamed_since(organization, client_as):
    client = client_as("manager")
    supplier = add_supplier(organization, steps=[LAYOUT], owner=client.user, expected_every_days=7)
    supplier.set_formats([own := InputFormat.objects.create(organization=organization, name="Old", file_type="csv")])
    document, project, revision = SUPPLIERS.of(supplier), supplier.project, Revision.objects.filter(kind="supplier")[0]
    supplier.delete()
    for row in (own, project):
        row.name = "New"
        row.save()
    client.post(f"/admin/suppliers/supplier/history/{revision.pk}/restore/")
    assert SUPPLIERS.of(Supplier.objects.get()) == document | {"project": "New", "input_formats": ["New"]}


def test_a_projects_document_from_before_keys_restores_and_keeps_suppliers_guarded(organization):
    project, old = add_layout(organization), {"name": "Then", "steps": [], "output_formats": []}
    PROJECTS.save(project, old)
    assert (project.name, project.key, len(project.guards)) == ("Then", ["sku"], 1)


def test_retention_keeps_what_was_live_in_the_last_90_days(organization, settings, make_user):
    settings.SDM_RETENTION_DAYS, supplier = 1, add_supplier(organization, mode="upsert")
    jobs = []
    for days, price in [(300, 10), (250, 99), (200, 11), (100, 12), (50, 13), (10, 14)]:
        jobs.append(
            job := deliver(supplier, prices(A=price) if price == 99 else prices(B=price) + "A,10\n" * (days == 300))
        )
        if job.changes_waiting:
            decisions.decline(job, make_user("manager"))
        Job.objects.filter(pk=job.pk).update(created_at=ago(days), finished_at=ago(days))
        job.article_versions.update(published_at=ago(days))
        supplier.live.live_periods.update(since=ago(days))
    while apply_retention():
        pass
    assert [version.number for version in supplier.versions.all()] == [6, 5, 4]
    assert set(Job.objects.all()) == {jobs[1], *jobs[3:]}  # its declined change can still be reconsidered
    assert version_live_at(supplier, ago(89)).number == 4
    with pytest.raises(SupplierVersion.DoesNotExist):
        version_live_at(supplier, ago(150))


def test_an_organization_takes_its_suppliers_and_their_files_along(organization, settings):
    supplier = add_supplier(organization)
    supplier.set_formats([InputFormat.objects.create(organization=organization, name="Own", file_type="csv")])
    for price in (1, 99):
        deliver(supplier, prices(A=price))
    deliver(supplier, prices(B=1), goes_live_on="2999-01-01")
    Organization.objects.update(is_being_deleted=True)
    while delete_marked_organizations():
        pass
    assert not Organization.objects.exists()
    assert not [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]
