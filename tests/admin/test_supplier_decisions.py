"""Approving, declining and reconsidering held changes, and recomputing."""

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files.storage import default_storage

from imports.jobs import actions, results
from imports.jobs.expiry import delete_job
from imports.suppliers import decisions, publishing, runs
from imports.suppliers.freshness import out_of_date
from imports.suppliers.models import Supplier
from imports.suppliers.recomputing import recompute, recompute_project
from imports.suppliers.versions import version_of
from tests.admin import lists
from tests.admin.suppliers import add_supplier, approve, decisions_for, deliver, live, prices, waiting
from tests.worker import run_here


@pytest.fixture
def manager(make_user):
    return make_user("manager")


@pytest.fixture
def supplier(organization):
    made = add_supplier(organization)
    deliver(made, prices(A=10, B=10, C=10))
    return made


@pytest.fixture
def job(supplier):
    return deliver(supplier, prices(A=50, B=60, C=11))


def test_the_job_is_unfinished_until_what_was_approved_is_live(supplier, job, manager):
    assert (job.status, job.report["articles"]["waiting"], supplier.waiting_changes) == ("review", 2, 2)
    assert [decisions.approve(job, manager, decisions_for(job, "A")) for _ in "12"] == [1, 0]
    assert (job.status, live(supplier)["A"]) == ("queued", "10")
    assert (run_here(job).status, live(supplier)) == ("review", {"A": "50", "B": "10", "C": "11"})
    assert (approve(job, manager).status, live(supplier)["B"], supplier.waiting_changes) == ("done", "60", 0)
    assert results.read_page(job, "output", 0, 10).total == job.events.filter(publication="published").count() == 3


def test_an_approval_made_while_another_is_being_published_is_not_lost(supplier, job, manager, monkeypatch):
    rework, second = runs.rework, decisions_for(job, "B")

    def meanwhile(*given):
        decisions.approve(job, manager, second)
        return rework(*given)

    monkeypatch.setattr(runs, "rework", meanwhile)
    assert (approve(job, manager, "A").status, live(supplier)) == ("done", {"A": "50", "B": "60", "C": "11"})


@pytest.mark.parametrize("end", ["cancelled", "failed"])
def test_an_approval_that_comes_to_nothing_leaves_the_changes_waiting(supplier, job, manager, monkeypatch, end):
    decisions.approve(job, manager)
    with monkeypatch.context() as patch:
        patch.setattr(runs, "rework", None)
        actions.cancel(job, manager) if end == "cancelled" else run_here(job)
    assert (job.status, job.closed_at, job.report["articles"]["waiting"]) == ("review", None, 2)
    approve(job, manager, "B")
    assert live(supplier) == {"A": "10", "B": "60", "C": "11"}


def test_accepting_decides_no_change_and_members_decide_none(job, manager, make_user):
    with pytest.raises(ValidationError, match="Approve or decline"):
        actions.accept(job, manager)
    member = make_user("member")
    for decide in (decisions.approve, decisions.decline, decisions.reconsider):
        with pytest.raises(PermissionDenied):
            decide(job, member)


def test_a_declined_change_is_not_asked_about_again_until_it_is_reconsidered(supplier, job, manager):
    decisions.decline(job, manager)
    assert job.status == "done"
    later = deliver(supplier, prices(A=50, B=60, C=12))
    assert (later.status, later.report["articles"]["waiting"], len(waiting(later, declined=True))) == ("done", 0, 2)
    last = deliver(supplier, prices(A=50, B=61, C=12))
    assert [row["key"] for row in waiting(last)] == ["B"]
    decisions.reconsider(last, manager)
    assert (approve(last, manager).status, live(supplier)) == ("done", {"A": "50", "B": "61", "C": "12"})


def test_a_job_ends_when_a_later_one_takes_its_changes_over_and_reopens_on_going_back(supplier, job, manager):
    later = deliver(supplier, prices(A=50, B=10, C=11))
    with pytest.raises(ValidationError, match="later delivery"):
        decisions.approve(job, manager)
    assert (job.status, later.changes_waiting) == ("done", 1)
    publishing.restore(version_of(job), manager)
    assert [(run_here(each).status, each.changes_waiting) for each in (job, later)] == [("review", 2), ("done", 0)]


def test_a_suppliers_guard_takes_the_place_of_the_projects(supplier):
    supplier.guards = [{"column": "PRICE", "rise_percent": 100}]
    supplier.save()
    assert [row["key"] for row in waiting(deliver(supplier, prices(A=20, B=21, C=1)))] == ["B"]


def test_a_guard_on_a_field_that_is_not_there_is_pointed_out(organization):
    job = deliver(add_supplier(organization, guards=[{"column": "prise"}]), prices(A=1))
    assert [notice["code"] for notice in job.report["notices"]] == ["guard_without_column"]


def test_a_changed_list_is_noticed_previewed_and_recomputed(organization, manager, django_capture_on_commit_callbacks):
    factors = lists.add_list(organization, "Factors")
    lists.deliver(factors, "article_id1,description\nA,1\nB,1\n")
    lookup = {"type": "lookup", "list": "Factors", "on": {"sku": "article_id1"}, "take": ["description"]}
    compute = {"type": "compute", "fields": [{"name": "price", "expression": "price * description"}]}
    supplier = add_supplier(organization, steps=[lookup, compute])
    deliver(supplier, prices(A=10, B=10))
    assert not out_of_date(Supplier.objects.all())
    lists.deliver(factors, "article_id1,description\nA,0.9\nB,5\n")
    assert out_of_date(Supplier.objects.all()) == {supplier.pk: "recompute"}

    preview = run_here(recompute(supplier, manager, preview=True))
    assert (preview.status, version_of(preview).changed, waiting(preview)[0]["new"]) == ("done", 1, "50")
    assert (live(supplier), supplier.waiting_changes) == ({"A": "10", "B": "10"}, 0)
    folder = version_of(preview).folder
    with django_capture_on_commit_callbacks(execute=True):
        delete_job(preview)
    assert (supplier.versions.count(), default_storage.exists(folder)) == (1, False)

    (job,) = recompute_project(supplier.project, manager)
    assert recompute(supplier, manager) == job
    assert (run_here(job).status, live(supplier)) == ("review", {"A": "9", "B": "10"})
    assert (approve(job, manager).status, live(supplier)["B"]) == ("done", "50")
    assert not out_of_date(Supplier.objects.all())


def test_recomputing_does_not_make_up_for_another_choice_of_columns(organization, manager):
    fields = [{"name": "sku"}, {"name": "price", "from": "list"}]
    supplier = add_supplier(organization, steps=[{"type": "mapping", "fields": fields}])
    first = deliver(supplier, "sku,list,net\nA,10,9\n")
    supplier.steps.update(params={"fields": [fields[0], {"name": "price", "from": "net"}]})
    run_here(recompute(supplier, manager))
    assert out_of_date(Supplier.objects.all()) == {supplier.pk: "deliver"}
    run_here(actions.retry(first, manager))
    assert (out_of_date(Supplier.objects.all()), live(supplier)) == ({}, {"A": "9"})
