"""What a destination is sent, and when."""

import io
import random
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.utils import timezone

from imports.destinations import contents
from imports.destinations.models import Destination
from imports.files.models import OutputFormat
from imports.jobs import events
from imports.jobs.models import Job, Reaction
from imports.remotes.signals import remote_broken
from imports.suppliers import publishing
from imports.suppliers.models import Supplier
from sdm.retention import apply_retention
from tests.admin import lists
from tests.admin.suppliers import LAYOUT, add_layout, add_supplier, deliver, live, prices
from tests.admin.test_pictures import STEP, with_pictures
from tests.remotes.servers import Page
from tests.sending.receivers import Erp, name_in, retry, rows_in, settle
from tests.worker import react_here


@pytest.fixture
def erp(web):
    return Erp(web)


@pytest.fixture
def volta(organization):
    supplier = add_supplier(organization, project=add_layout(organization, guards=[]), hold_percent=100)
    deliver(supplier, prices(A=1, B=2))
    return supplier


@pytest.fixture
def connect(api, erp):
    """Adds a destination, lets the workers run, and gives its path."""

    def add(**fields):
        pk = api.add("destinations/", name="ERP", url=erp.url, **{"pause_minutes": 0} | fields)
        settle()
        return f"destinations/{pk}/"

    return add


def test_changes_begin_with_everything_and_then_hold_only_what_is_new(api, erp, connect, volta):
    path = connect(project=volta.project_id, content="changes")
    for content in (prices(A=5, C=3), prices(C=3, A=5)):
        deliver(volta, content), settle()
    api.post(f"{path}send/"), settle()
    assert erp.take() == [
        ("articles-00000001.csv", ["Volta A 1 new", "Volta B 2 new"]),
        ("articles-00000002.csv", ["Volta A 5 update", "Volta C 3 new", "Volta B 2 delete"]),
    ]
    assert api.get(f"{path}log/").json()["results"][0]["code"] == "push_needless"
    deliver(volta, prices(A=5))
    api.post(f"{path}send/", {"everything": True}), settle()
    assert erp.take() == [("articles-00000003.csv", ["Volta A 5 new", "Volta C 3 delete"])]


def test_a_renamed_or_deleted_supplier_is_told_and_its_copy_goes(
    erp, connect, volta, settings, django_capture_on_commit_callbacks
):
    connect(project=volta.project_id, content="changes"), erp.take()
    volta.name = "Ampere"
    volta.save(), settle()
    assert erp.take()[0][1] == ["Volta A 1 delete", "Volta B 2 delete", "Ampere A 1 new", "Ampere B 2 new"]
    with django_capture_on_commit_callbacks(execute=True):
        volta.delete()
    settle()
    assert erp.take()[0][1] == ["Ampere A 1 delete", "Ampere B 2 delete"]
    assert list(settings.MEDIA_ROOT.glob("[ds][eu]*/*/*")) == []


def test_retention_takes_nothing_that_a_paused_destination_needs(api, erp, connect, organization, settings):
    lists.deliver(articles := lists.add_list(organization), lists.articles(9))
    path = connect(list=articles.pk, content="changes")
    api.patch(path, {"is_paused": True}), erp.take()
    for count in (10, 8):
        lists.deliver(articles, lists.articles(count)), settle()
    for version in articles.versions.all():
        articles.versions.filter(pk=version.pk).update(published_at=version.published_at - timedelta(9))
    settings.SDM_RETENTION_DAYS = 1
    assert apply_retention() and articles.versions.count() == 1 and erp.take() == []
    api.patch(path, {"is_paused": False}), settle()
    assert erp.take() == [("records-00000002.csv", ["8 bolt delete"])]


@pytest.mark.parametrize("output", ["csv", "xlsx"])
def test_a_whole_file_is_sent_only_if_it_differs(api, erp, connect, volta, output):
    path = connect(project=volta.project_id, output=output, file_name="Preise {date}.csv")
    deliver(volta, prices(A=1, B=2) + "\n"), settle()
    assert volta.live.number == 2 and len(erp.requests) == 1
    deliver(volta, prices(A=1)), settle()
    api.post(f"{path}send/", {"everything": True}), settle()
    assert [name_in(each) for each in erp.requests] == [f"Preise {timezone.localdate()}.{output}"] * 3


def test_a_burst_makes_one_file_and_the_next_waits_for_the_pause(api, erp, connect, volta, settings, monkeypatch):
    path = connect(project=volta.project_id, pause_minutes=None)
    settings.SDM_PUSH_QUIET_SECONDS, start, erp.requests[:] = 10, timezone.now(), []
    for number in range(150):  # one every five seconds, so it is never quiet
        monkeypatch.setattr(timezone, "now", lambda number=number: start + timedelta(seconds=5 * (number + 1)))
        if number % 50 == 49:
            deliver(volta, prices(A=number))
        else:
            volta.announce_live(volta.live, "delivery")
        settle()
    assert [rows for _, rows in erp.take()] == [["Volta A 99"]]  # after ten minutes
    monkeypatch.setattr(timezone, "now", lambda: start + timedelta(seconds=800))
    settle()
    assert erp.take() == []
    api.post(f"{path}send/"), settle()
    assert [rows for _, rows in erp.take()] == [["Volta A 149"]]
    assert Job.objects.filter(kind="push_file").count() == 3


def test_a_delivery_during_the_writing_is_in_the_next_file(erp, connect, volta, monkeypatch):
    def overtaken(draft, write=contents.changes):
        rows = write(draft)
        monkeypatch.setattr(contents, "changes", write)
        deliver(volta, prices(A=7, B=2)), react_here()
        return rows

    monkeypatch.setattr(contents, "changes", overtaken)
    connect(project=volta.project_id, content="changes")
    assert [rows for _, rows in erp.take()] == [["Volta A 1 new", "Volta B 2 new"], ["Volta A 7 update"]]


def test_a_whole_file_that_was_refused_gives_way_to_a_newer_one(erp, connect, volta):
    erp.page = Page(status=422)
    connect(project=volta.project_id), erp.take()
    erp.page = Page()
    deliver(volta, prices(A=3)), settle()
    assert erp.take() == [("articles.csv", ["Volta A 3"])]


def test_a_file_that_cannot_be_written_is_announced_once_and_mended(api, erp, connect, volta, organization):
    announced = []
    remote_broken.connect(note := lambda remote, **kwargs: announced.append(remote.error))
    output = OutputFormat.objects.create(organization=organization, name="erp", params={"columns": [{"name": "ean"}]})
    path = connect(project=volta.project_id, output="erp.csv")
    retry(), retry()
    remote_broken.disconnect(note)
    assert len(announced) == 1 and '"ean"' in announced[0] and erp.take() == []
    assert api.delete(f"output-formats/{output.pk}/").status_code == 409
    api.patch(f"output-formats/{output.pk}/", {"params": {"columns": [{"name": "sku"}]}}), retry()
    assert (erp.take(), api.get(path).json()["error"]) == ([("erp.csv", ["A Volta", "B Volta"])], "")


def test_jobs_outputs_go_in_order_and_outlast_retention(api, erp, connect, make_project, make_job, settings):
    project = make_project(LAYOUT)
    params = {"separator": ";", "decimal_separator": ","}
    project.output_formats.create(organization=project.organization, name="erp", params=params)
    path, erp.page = connect(project=project.pk, output="erp.csv"), Page(status=422)
    jobs = [make_job(project, prices(A=price).encode()) for price in ("1.5", "2.5", "ask", "3.5")]
    for reaction in list(Reaction.objects.order_by("-pk")):
        events.react(reaction.pk)
    settle()
    settings.SDM_RETENTION_DAYS = 1
    Job.objects.filter(kind="project").update(created_at="2001-01-01T00:00Z", finished_at="2001-01-01T00:00Z")
    assert not apply_retention() and api.get(path).json()["waiting_files"] == 3
    erp.page, erp.requests[:] = Page(), []
    api.post(f"{path}leave-out/", {"job": jobs[0].pk}), settle()
    assert [each.headers["SDM-File-Number"] for each in erp.requests] == ["2", "3"]
    downloads = [api.get(f"jobs/{job.pk}/download/erp.csv/").getvalue() for job in jobs[1::2]]
    assert [each.body for each in erp.requests] == downloads and b"A;2,5" in downloads[0]


def test_pictures_come_along(api, erp, connect, organization):
    with_pictures(supplier := add_supplier(organization, project=add_layout(organization, steps=[STEP])), p1=b"one")
    OutputFormat.objects.create(organization=organization, name="shop", params={"with_pictures": True})
    api.post(f"{connect(project=supplier.project_id, output='shop.zip')}send/"), settle()
    [request] = erp.requests
    with ZipFile(io.BytesIO(request.body)) as bundle:
        assert (name_in(request), bundle.read(bundle.namelist()[-1])) == ("shop.zip", b"one")


@pytest.mark.parametrize(
    ("fault", "path"),
    [
        ({"project": None}, "project"),
        ({"content": "jobs"}, "content"),
        ({"output": "nothing.csv"}, "output"),
        ({"file_name": "../prices"}, "file_name"),
        ({"file_name": "{supplier}"}, "file_name"),
        ({"content": "changes", "file_name": "prices"}, "file_name"),
        ({"url": "ftp://erp.example/"}, "url"),
        ({"region": "eu-west-1"}, "region"),
        ({"url": "s3://erp", "username": "a", "password": "b", "region": "x.example/"}, "region"),
        ({"url": "s3://erp", "username": "a", "password": "b", "endpoint": "https://a:b@s3.example"}, "endpoint"),
    ],
)
def test_bad_settings_are_refused(api, organization, fault, path):
    body = {"name": "ERP", "project": add_supplier(organization).project_id, "url": "https://erp.example/"}
    assert api.faults(api.post("destinations/", body | fault)) == [path]
    assert not Destination.objects.exists()


def test_the_files_applied_in_order_rebuild_the_catalogue(api, erp, connect, organization, volta):
    chance, received, numbers = random.Random(2), {}, []
    path = connect(project=volta.project_id, content="changes")
    for _ in range(14):
        name, act = chance.choice(["Volta", "Ohm", "Watt"]), chance.random()
        supplier = Supplier.objects.filter(name=name).first() or add_supplier(organization, name, hold_percent=100)
        if act < 0.6 or not supplier.live:
            deliver(supplier, prices(**{sku: chance.randint(1, 2) for sku in chance.sample("ABCDE", 3)}))
        elif act < 0.7:
            publishing.restore(chance.choice(list(supplier.versions.all())), None)
        elif act < 0.8:
            supplier.delete()
        elif act < 0.9 and not Supplier.objects.filter(name=(other := chance.choice(["Ohm", "Watt"]))).exists():
            supplier.name = other
            supplier.save()
        else:
            api.post(f"{path}send/", {"everything": True})
        erp.page = Page(status=chance.choice([200, 200, 500]))
        retry()
        for request in erp.requests if erp.page.status == 200 or chance.random() < 0.5 else []:
            numbers.append(int(request.headers["SDM-File-Number"]))
            for row in rows_in(request.body):
                received[row["supplier"], row["sku"]] = None if row["mode"] == "delete" else row["price"]
        erp.requests.clear()
        if erp.page.status == 200:
            supplying = Supplier.objects.exclude(live=None)
            catalogue = {(each.name, sku): price for each in supplying for sku, price in live(each).items()}
            assert {article: price for article, price in received.items() if price} == catalogue
    assert numbers == sorted(numbers)
