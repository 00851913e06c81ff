"""The events that people and their programs are told of."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from imports.jobs.intake import submit
from imports.jobs.models import Event
from imports.masterdata import publishing as lists
from imports.projects.dry_runs import ProjectDryRun
from imports.suppliers import publishing
from imports.suppliers.models import Supplier
from imports.suppliers.overdue import announce_overdue_suppliers
from imports.suppliers.recomputing import recompute
from sdm.retention import apply_retention
from tests.admin.lists import add_list, articles
from tests.admin.lists import deliver as import_list
from tests.admin.suppliers import add_supplier, approve, deliver, prices
from tests.worker import run_here


def told(event_type):
    return [event.details for event in Event.objects.filter(type=event_type)]


def test_every_change_of_a_suppliers_live_version_is_announced(organization, make_user):
    supplier, user = add_supplier(organization), make_user("manager")
    deliver(supplier, prices(A=10, B=10))
    approve(deliver(supplier, prices(A=20, B=10.5)), user)
    publishing.restore(supplier.versions.get(number=1), user)
    supplier.steps.create(type="compute", params={"fields": [{"name": "stock", "expression": "1"}]})
    run_here(recompute(supplier, user))
    supplier_id = supplier.pk
    supplier.delete()
    assert [(each["cause"], each["number"], each["records"]) for each in told("version.published")] == [
        ("delivery", 1, 2),
        ("delivery", 2, 2),
        ("approval", 3, 2),
        ("restore", 1, 2),
        ("recomputation", 4, 2),
        ("deletion", None, 0),
    ]
    assert {(each["supplier"], each["list"]) for each in told("version.published")} == {(supplier_id, None)}


def test_a_held_or_rolled_back_version_is_not_announced(organization):
    master_list = add_list(organization)
    for count in (10, 11, 1):
        import_list(master_list, articles(count))
    with transaction.atomic():
        lists.restore(master_list.versions.get(number=1), None)
        transaction.set_rollback(True)
    published = [(each["list"], each["number"]) for each in told("version.published")]
    assert published == [(master_list.pk, n) for n in (1, 2)]


def test_a_dry_run_is_no_news(make_project, make_job):
    job = make_job(project := make_project())
    run_here(submit(ProjectDryRun(project=project.pk), job.uploads, project.organization))
    assert list(Event.objects.exclude(type="").values_list("type", "job")) == [("job.done", job.pk)]


def test_each_missed_delivery_is_announced_once(organization, settings):
    def wait(days):
        last = Supplier.objects.get(pk=supplier.pk).last_delivered_at
        Supplier.objects.update(last_delivered_at=last - timedelta(days))
        for event in Event.objects.all():
            Event.objects.filter(pk=event.pk).update(created_at=event.created_at - timedelta(days))
        apply_retention()
        announce_overdue_suppliers()
        return len(told("supplier.overdue"))

    settings.SDM_RETENTION_DAYS = 3
    supplier = add_supplier(organization, expected_every_days=7)
    add_supplier(organization, "Never due", created_at=timezone.now() - timedelta(100))
    deliver(supplier, prices(A=1))
    assert [wait(6), wait(2), wait(0), wait(30), wait(0)] == [0, 1, 1, 1, 1]
    assert told("version.published") == []
    deliver(supplier, prices(A=1))
    assert [wait(1), wait(7)] == [1, 2]
