"""A supplier's deliveries through real jobs: their order, their status, the hold rule, and going back."""

from datetime import date

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files.storage import default_storage
from django.utils import timezone

from imports.files.models import InputFormat
from imports.jobs import actions
from imports.jobs.attempt import Attempt
from imports.suppliers import publishing, runs
from imports.suppliers.admin.attention import tasks_of
from imports.suppliers.reports import figures_of
from imports.suppliers.versions import version_live_at, version_of
from tests.admin.suppliers import add_supplier, approve, deliver, live, prices
from tests.worker import run_here

TEN = dict.fromkeys("ABCDEFGHIJ", "10")


@pytest.fixture
def supplier(organization):
    made = add_supplier(organization)
    deliver(made, prices(**TEN))
    return made


def add_format(organization, name, **columns):
    listed = [{"name": own, "value_from": theirs} for own, theirs in columns.items()]
    return InputFormat.objects.create(organization=organization, name=name, file_type="csv", params={"columns": listed})


def test_a_delivery_is_published_with_its_counts_and_leaves_other_suppliers_alone(supplier, organization):
    other = add_supplier(organization, "Lumo")
    deliver(other, prices(A=99))
    job = deliver(supplier, prices(**dict.fromkeys("ABCDEFGH", "10"), I=11, K=5))
    assert (job.status, job.project, job.events.last().publication) == ("done", supplier.project, "published")
    counts = {"records": 10, "added": 1, "changed": 1, "removed": 1, "unchanged": 8, "waiting": 0, "is_update": False}
    assert job.report["articles"].items() >= counts.items()
    assert (live(supplier)["I"], live(other), supplier.last_delivery) == ("11", {"A": "99"}, job)


def test_only_its_own_formats_read_a_suppliers_files(organization, make_project, make_job):
    volta, lumo, plain = (add_supplier(organization, name) for name in ("Volta", "Lumo", "Plain"))
    volta.set_formats([add_format(organization, "Volta", sku="sku", price="list")])
    lumo.set_formats([add_format(organization, "Lumo", sku="sku", price="net")])
    file = "sku,list,net,price\nA,3,2,1\n"
    for each in (volta, lumo, plain):
        deliver(each, file)
    assert [live(each)["A"] for each in (volta, lumo, plain)] == ["3", "2", "1"]
    assert deliver(lumo, "sku,list,price\nA,2,2\n").status == "failed"
    with pytest.raises(ValidationError):
        deliver(lumo, file, input_format=volta.formats[0].pk)
    volta.delete()
    assert make_job(make_project(), file.encode()).report["format"] is None
    add_format(organization, "Everyone's", sku="sku", price="net")
    assert deliver(plain, file).report["format"] == "Everyone's"


def test_jobs_run_in_order(supplier):
    first, second = (deliver(supplier, prices(**TEN | {"A": price}), run=False) for price in (11, 12))
    assert [run_here(job).status for job in (second, first, second)] == ["queued", "done", "done"]
    assert live(supplier)["A"] == "12"


def test_a_restore_during_a_run_is_not_overwritten(supplier, make_user, monkeypatch):
    first, store, user = supplier.live, Attempt.store, make_user("manager")
    deliver(supplier, prices(**TEN | {"A": 11}))
    supplier.mode = "upsert"
    supplier.save()
    monkeypatch.setattr(Attempt, "store", lambda *given: publishing.restore(first, user) or store(*given))
    assert deliver(supplier, prices(B=9)).status == "done"
    assert (live(supplier), supplier.live.previous) == (TEN | {"B": "9"}, first)
    assert len(default_storage.listdir(supplier.folder)[0]) == 3


def test_a_rejected_row_keeps_its_article_and_holds_the_rest_only_if_its_key_is_unknown(supplier):
    job = deliver(supplier, prices(**dict.fromkeys("BCDEFGHI", "10"), A="ask"))
    assert (job.status, job.publication, "".join(live(supplier))) == ("review", "published", "ABCDEFGHI")
    job = deliver(supplier, prices(**dict.fromkeys("ABCDEFGH", "10")) + ",10\n")
    assert (job.is_held, version_of(job).held_because.key) == (True, "held.removes_unattributed")


def test_accepting_a_held_delivery_leaves_the_guards_in_force(supplier, make_user):
    job, manager = deliver(supplier, prices(A=1000, B=11)), make_user("manager")
    assert (job.is_held, live(supplier), supplier.waiting_changes) == (True, TEN, 0)
    with pytest.raises(PermissionDenied):
        actions.accept(job, make_user("member"))
    actions.accept(job, manager)
    assert (job.status, job.changes_waiting, live(supplier)) == ("review", 1, {"A": "10", "B": "11"})
    assert (approve(job, manager).status, live(supplier)["A"]) == ("done", "1000")


def test_a_held_delivery_gives_way_to_a_later_one_and_runs_again_after_a_restore(supplier, make_user):
    first, manager, overtaken = supplier.live, make_user("manager"), deliver(supplier, prices(A=10))
    deliver(supplier, prices(**TEN | {"B": 11}))
    overtaken.refresh_from_db()
    assert (overtaken.status, overtaken.publication, version_of(overtaken)) == ("cancelled", "superseded", None)
    held = deliver(supplier, prices(A=10, B=12))
    publishing.restore(first, manager)
    actions.accept(held, manager)
    assert (run_here(held).changes_waiting, live(supplier)) == (1, {"A": "10", "B": "10"})


def test_an_update_that_only_deletes_is_published(supplier):
    supplier.mode = "upsert"
    supplier.save()
    job = deliver(supplier, "sku,mode\nA,delete\n")
    assert (job.status, job.report["articles"]["is_update"], "".join(live(supplier))) == ("done", True, "BCDEFGHIJ")


def test_an_update_after_a_new_key_waits_for_a_whole_delivery(supplier):
    supplier.project.key, supplier.mode = ["sku", "price"], "upsert"
    supplier.project.save(), supplier.save()
    assert (deliver(supplier, prices(A=10)).error_code, live(supplier)) == ("key_changed", TEN)


def test_the_same_file_starts_no_job_and_undoes_a_rollback_only_if_someone_means_it(supplier, make_user):
    first, file = supplier.live, prices(**TEN | {"A": 11})
    job, arrival = deliver(supplier, file), supplier.last_delivered_at
    assert deliver(supplier, file) == job
    assert supplier.last_delivered_at > arrival
    publishing.restore(first, make_user("manager"))
    assert (deliver(supplier, file, channel="sftp"), live(supplier)) == (job, TEN)
    assert deliver(supplier, file) != job


def test_the_same_catalogue_on_a_later_day_brings_the_price_that_has_begun(organization, monkeypatch):
    periods = [("2000-01-01", "2998-12-31", 10), ("2999-01-01", "2999-12-31", 11)]
    details = "".join(
        f'<ARTICLE_PRICE_DETAILS><DATETIME type="valid_start_date"><DATE>{start}</DATE></DATETIME>'
        f'<DATETIME type="valid_end_date"><DATE>{end}</DATE></DATETIME>'
        f'<ARTICLE_PRICE price_type="net_customer"><PRICE_AMOUNT>{price}</PRICE_AMOUNT></ARTICLE_PRICE>'
        "</ARTICLE_PRICE_DETAILS>"
        for start, end, price in periods
    )
    article = f"<ARTICLE><SUPPLIER_AID>A</SUPPLIER_AID>{details}</ARTICLE>"
    file = f'<BMECAT version="1.2"><HEADER/><T_NEW_CATALOG>{article}</T_NEW_CATALOG></BMECAT>'
    job = deliver(supplier := add_supplier(organization), file)
    assert (deliver(supplier, file), [*live(supplier).values()]) == (job, ["10"])
    monkeypatch.setattr(timezone, "localdate", lambda *given: date(2999, 1, 1))
    assert (deliver(supplier, file, channel="sftp").status, [*live(supplier).values()]) == ("done", ["11"])


def test_running_an_old_delivery_again_is_a_rollback(supplier, make_user):
    old = supplier.last_delivery
    deliver(supplier, prices(**TEN | {"A": 11}))
    with pytest.raises(PermissionDenied):
        actions.retry(old, make_user("member"))
    assert (run_here(actions.retry(old, make_user("manager"))).status, live(supplier)) == ("done", TEN)


def test_what_was_live_when_is_known_after_going_back(supplier, make_user):
    first = supplier.live
    second = version_of(deliver(supplier, prices(**TEN | {"A": 11})))
    publishing.restore(first, make_user("manager"))
    times = [supplier.created_at, *supplier.live_periods.values_list("since", flat=True)]
    assert [version_live_at(supplier, time) for time in times] == [None, first, second, first]


def test_deleting_a_supplier_ends_its_jobs_and_deletes_its_files(supplier, django_capture_on_commit_callbacks):
    jobs = [deliver(supplier, prices(**TEN | {"A": 99})), deliver(supplier, prices(A=10))]
    jobs.append(deliver(supplier, prices(**TEN), run=False))
    folder = supplier.folder
    with django_capture_on_commit_callbacks(execute=True):
        supplier.delete()
    assert [run_here(job).error_code for job in jobs] == ["supplier_deleted"] * 3
    assert not default_storage.exists(folder)


def test_a_held_price_list_outlasts_a_stock_file_and_is_mended_in_its_own_format(organization, make_user):
    def listing(name, *columns, **params):
        params["columns"] = [{"name": column} for column in columns]
        return InputFormat.objects.create(organization=organization, name=name, file_type="csv", params=params)

    fields = [{"name": name} for name in ("sku", "price", "stock")]
    supplier = add_supplier(organization, steps=[{"type": "mapping", "fields": fields}])
    supplier.set_formats([listing("Stock", "sku", "stock", is_update=True), listing("All", "sku", "price", "stock")])
    deliver(supplier, "sku,price,stock\nA,10,1\nB,10,1\nC,12,1\nE,10,1\n")
    held = deliver(supplier, "sku,price,stock\nA,11,2\nC,12,3\nD,13,4\n")
    assert deliver(supplier, "sku,stock\nA,5\nB,6\n").status == "done"
    held.refresh_from_db()
    actions.accept(held, make_user("manager"))
    assert (run_here(held).status, live(supplier)) == ("done", {"A": "11", "C": "12", "D": "13"})
    assert live(supplier, "stock") == {"A": "5", "C": "3", "D": "4"}, "the stock file is the newer one"
    deliver(supplier, "sku,price,stock\nA,11,7\nC,12,3\nD,13,4\n")
    assert live(supplier, "stock")["A"] == "7"
    assert deliver(supplier, "sku,net price,stock\nA,12,1\n").report["renamed"]["format"] == "All"


def test_a_price_list_that_is_accepted_late_does_not_bring_back_a_deleted_article(organization, make_user):
    supplier = add_supplier(organization, steps=[{"type": "mapping", "fields": [{"name": "sku"}, {"name": "price"}]}])
    deleting = {"columns": [{"name": "sku"}, {"name": "mode"}], "is_update": True}
    whole = {"columns": [{"name": "sku"}, {"name": "price"}]}
    supplier.set_formats(
        [
            InputFormat.objects.create(organization=organization, name=name, file_type="csv", params=params)
            for name, params in (("Deletions", deleting), ("All", whole))
        ]
    )
    deliver(supplier, prices(**TEN))
    held = deliver(supplier, prices(A=11, B=11, C=11, K=11))
    assert deliver(supplier, "sku,mode\nB,delete\n").status == "done"
    held.refresh_from_db()
    actions.accept(held, make_user("manager"))
    assert (run_here(held).status, live(supplier)) == ("done", {"A": "11", "C": "11", "K": "11"})
    deliver(supplier, prices(A=11, B=11, C=11, K=11))
    assert "B" in live(supplier)


def test_rejected_rows_wait_only_until_the_next_whole_delivery(organization):
    supplier = add_supplier(organization)
    deliver(supplier, prices(A="x", B=10))
    latest = deliver(supplier, prices(A="y", B=10))
    assert [(task.name, task.jobs, task.latest_job) for task in tasks_of([supplier])[supplier.pk]] == [
        ("rejected", 1, latest.pk)
    ]


def test_a_delivery_that_starts_over_reports_on_the_version_that_it_replaced(organization, monkeypatch):
    supplier, first_run = add_supplier(organization), runs.deliver
    deliver(supplier, prices(A=10))
    earlier = supplier.live
    deliver(supplier, prices(A=10, B=5))

    def going_back_meanwhile(*given):
        monkeypatch.setattr(runs, "deliver", first_run)
        publishing.restore(earlier, None)
        return first_run(*given)

    monkeypatch.setattr(runs, "deliver", going_back_meanwhile)
    job = deliver(supplier, prices(A=10, B=5, C=1))
    assert figures_of(job)["added"] == job.report["articles"]["added"] == 2
