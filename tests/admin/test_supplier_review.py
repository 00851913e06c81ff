"""Questions, corrections and explanations of a supplier's deliveries, and deliveries for a later day."""

from datetime import date, timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from imports.configuration.steps import steps_of
from imports.files.models import InputFormat
from imports.jobs import actions
from imports.review.questions.answering import answer
from imports.suppliers import scheduling
from imports.suppliers.models import Appointment
from tests.admin.reviewing import Reviewer
from tests.admin.suppliers import LAYOUT, add_supplier, approve, deliver, live, prices
from tests.worker import run_here

DOUBTFUL = "sku;price\nA;1,500\n"
MAPPING = {"type": "mapping", "fields": [{"name": "sku"}, {"name": "price"}]}


@pytest.fixture
def manager(client_as):
    return client_as("manager")


@pytest.mark.parametrize("formats", ["none", "own", "shared"])
def test_a_kept_answer_holds_for_its_supplier_alone(organization, manager, formats):
    volta, lumo = add_supplier(organization), add_supplier(organization, "Lumo")
    for each in {"none": [], "own": [volta], "shared": [volta, lumo]}[formats]:
        each.set_formats([InputFormat.objects.get_or_create(organization=organization, name="F", file_type="csv")[0]])
    run_here(answer(deliver(volta, DOUBTFUL), manager.user, {"decimal_separator": ","}, keep=True))
    assert (deliver(volta, DOUBTFUL + "B;2,250\n").status, live(volta)) == ("done", {"A": "1.5", "B": "2.25"})
    assert bool(volta.answers) == (formats != "own")
    assert deliver(lumo, DOUBTFUL).has_questions


def test_an_answered_job_ends_when_its_successor_has_its_changes(organization, manager):
    deliver(supplier := add_supplier(organization), prices(A=1, B=1))
    job = deliver(supplier, DOUBTFUL + "B;7\n")
    successor = answer(job, manager.user, {"decimal_separator": ","}, keep=False)
    assert run_here(job).status == "review"
    assert (run_here(successor).changes_waiting, run_here(job).status) == (2, "cancelled")


def test_a_correction_is_guarded_keeps_approvals_and_can_be_undone(organization, manager):
    deliver(supplier := add_supplier(organization), prices(A=10, B=10, C=10))
    job = approve(deliver(supplier, prices(A=50, B="ask", C="ask")), manager.user)
    reviewer = Reviewer(manager, job)
    reviewer.fix(3, "11"), reviewer.fix(4, "70")
    reviewer.apply()
    assert (job.status, job.changes_waiting, live(supplier)) == ("review", 1, {"A": "50", "B": "11", "C": "10"})
    assert (approve(job, manager.user).status, live(supplier)["C"]) == ("done", "70")
    reviewer.look().post("undo", correction=job.corrections.first().pk)
    reviewer.apply()
    assert (job.status, live(supplier)) == ("review", {"A": "50", "B": "10", "C": "70"})
    deliver(supplier, prices(A=50, B=10, C=70))
    assert not job.request.takes_corrections(job)


def test_the_correction_of_a_computed_cell_outlasts_approvals_and_updates_of_other_values(organization, manager):
    fields = [{"name": "sku"}, {"name": "price", "from": "{euros}.{cents}"}, {"name": "stock"}]
    supplier = add_supplier(organization, steps=[{"type": "mapping", "fields": fields}], mode="upsert")
    deliver(supplier, "sku,euros,cents,stock\nA,1,5,1\nB,1,5,1\n")
    reviewer = Reviewer(manager, job := deliver(supplier, "sku,euros,cents,stock\nA,1,5,1\nB,x,5,1\n"))
    reviewer.fix(3, "9.5")
    reviewer.apply()
    assert (approve(job, manager.user).status, live(supplier)["B"]) == ("done", "9.5")
    assert (deliver(supplier, "sku,stock\nB,7\n").status, live(supplier, "stock")["B"]) == ("done", "7")
    assert (deliver(supplier, "sku,euros\nB,8\n").status, live(supplier)["B"]) == ("done", "8.5")


def test_the_follow_ups_of_an_update_see_the_earlier_values(organization, manager):
    supplier = add_supplier(organization, mode="upsert")
    deliver(supplier, "sku,price,title\nA,10,Plug\nB,10,Lamp\n")
    reviewer = Reviewer(manager, deliver(supplier, prices(A=11, B="ask")))
    assert "Plug" in str(reviewer.ask("explain", "?column=2", row=0))
    reviewer.fix(3, "9")
    assert reviewer.apply().output() == ["A,11,Plug", "B,9,Lamp"]
    assert (live(supplier), live(supplier, "title")) == ({"A": "11", "B": "9"}, {"A": "Plug", "B": "Lamp"})


@pytest.mark.parametrize("steps", [[], [MAPPING], [{"type": "deduplicate"}]])
def test_a_fix_is_remembered_in_the_suppliers_own_steps(organization, manager, steps):
    supplier = add_supplier(organization, steps=steps)
    reviewer = Reviewer(manager, deliver(supplier, prices(A=1, B="ask")))
    reviewer.fix(3, "5", remember_from=reviewer.preview(3, "5")["id"])
    assert (deliver(supplier, prices(A=1, B="ask")).status, live(supplier)["B"]) == ("done", "5")
    assert steps_of(supplier.project) == [LAYOUT]


def on_the_day(monkeypatch, job):
    monkeypatch.setattr(timezone, "localdate", lambda *given: job.goes_live_on)
    scheduling.go_live(Appointment.objects.get(job=job).pk)
    return run_here(job)


def test_a_later_delivery_is_checked_at_once_and_guarded_on_its_day(organization, manager, monkeypatch):
    deliver(supplier := add_supplier(organization), prices(A=10, B=10, C=10))
    job = deliver(supplier, prices(A=11, B=11, C="ask"), goes_live_on=date.today() + timedelta(days=5))
    assert (job.is_scheduled, job.rows_rejected, job.report["articles"]["changed"]) == (True, 1, 2)
    assert timezone.localdate(Appointment.objects.get().due_at) == job.goes_live_on
    with pytest.raises(ValidationError, match="by itself"):
        actions.accept(job, manager.user)
    reviewer = Reviewer(manager, job)
    reviewer.fix(4, "9")
    reviewer.apply()
    assert deliver(supplier, prices(A=10, B=8, C=10)).status == "done"
    scheduling.go_live(Appointment.objects.get().pk)
    assert (run_here(job).is_scheduled, live(supplier)["A"]) == (True, "10")
    assert (on_the_day(monkeypatch, job).changes_waiting, live(supplier)) == (1, {"A": "11", "B": "8", "C": "9"})


def test_a_cancelled_later_delivery_never_goes_live(organization, manager, monkeypatch):
    job = deliver(supplier := add_supplier(organization), prices(A=1), goes_live_on=date(2999, 1, 1))
    actions.cancel(job, manager.user)
    assert (on_the_day(monkeypatch, job).status, live(supplier), supplier.versions.count()) == ("cancelled", {}, 0)
    assert not Appointment.objects.exists()
