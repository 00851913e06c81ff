"""What an import does to its list: publishing, holding, giving way, and rollback."""

from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection, transaction

from imports.jobs import actions
from imports.masterdata import publishing
from imports.masterdata.models import MasterDataList
from tests.admin.lists import add_list, articles, deliver, import_into, live_rows
from tests.worker import react_here, run_here


@pytest.fixture
def master_list(organization):
    """With ten records."""
    made = add_list(organization)
    deliver(made, articles(10))
    made.refresh_from_db()
    return made


@pytest.fixture
def upserted(master_list):
    master_list.mode = "upsert"
    master_list.save()
    return master_list


@pytest.fixture
def while_comparing(monkeypatch):
    """Does something once, after a worker has compared a delivery and before it publishes."""

    def arrange(action):
        compare = publishing.compare

        def interrupted(*arguments):
            monkeypatch.setattr(publishing, "compare", compare)
            version = compare(*arguments)
            action()
            return version

        monkeypatch.setattr(publishing, "compare", interrupted)

    return arrange


def counts(version):
    return version.added, version.changed, version.removed


def assert_no_stray_files(master_list):
    stored = {f"{master_list.folder}/{name}" for name in default_storage.listdir(master_list.folder)[0]}
    assert stored == set(master_list.versions.values_list("folder", flat=True))


def test_an_import_is_published_once_with_its_changes(master_list):
    job = deliver(master_list, articles(9).replace("3,bolt", "3,nut") + "x,new\n")
    run_here(job)  # the message arrives twice
    assert (job.status, job.publication, job.version.number, counts(job.version)) == ("done", "published", 2, (1, 1, 1))
    assert ["3", "nut"] in live_rows(master_list)
    assert master_list.versions.count() == 2


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (articles(8), None),
        (articles(7), "remove 3 of the list's 10 records, which is more than 20%"),
        (articles(0), "no records"),
        (articles(9) + "9,bolt,with,too many cells\n", "1 rejected row"),
        (articles(10) + "10,bolt,with,too many cells\n", None),
    ],
)
def test_a_suspicious_delivery_is_held(master_list, text, reason):
    job = deliver(master_list, text)
    assert job.is_held == bool(reason)
    if reason:
        assert reason in job.version.held_because
        assert (len(live_rows(master_list)), master_list.live.number) == (10, 1)


def test_a_failed_import_changes_nothing(master_list):
    job = deliver(master_list, "Nummer\n1\n")
    assert (job.status, job.fault, len(live_rows(master_list))) == ("failed", "file", 10)


def test_accepting_needs_the_role_and_a_rollback_undoes_it(master_list, make_user):
    job, manager = deliver(master_list, articles(5)), make_user("manager")
    with pytest.raises(PermissionDenied):
        actions.accept(job, make_user("member"))
    with pytest.raises(ValidationError):
        publishing.restore(job.version, manager)
    actions.accept(job, manager)
    assert (job.status, job.publication, len(live_rows(master_list))) == ("done", "published", 5)
    with pytest.raises(ValidationError):
        actions.accept(job, manager)
    publishing.restore(master_list.versions.get(number=1), manager)
    assert len(live_rows(master_list)) == 10
    assert deliver(master_list, articles(10)).version.number == 3


def test_a_discarded_delivery_leaves_nothing(master_list, make_user, django_capture_on_commit_callbacks):
    job, manager = deliver(master_list, articles(5)), make_user("manager")
    with django_capture_on_commit_callbacks(execute=True):
        actions.cancel(job, manager)
    with pytest.raises(ValidationError):
        actions.accept(job, manager)
    assert (job.status, master_list.versions.count(), len(live_rows(master_list))) == ("cancelled", 1, 10)
    assert_no_stray_files(master_list)


def test_a_delivery_held_over_a_rollback_is_compared_again(master_list, make_user):
    manager = make_user("manager")
    deliver(master_list, articles(20))
    job = deliver(master_list, articles(5))
    publishing.restore(master_list.versions.get(number=1), manager)
    actions.accept(job, manager)
    assert (job.status, len(live_rows(master_list))) == ("queued", 10)
    run_here(job)
    assert (job.status, job.closed_by, job.version.previous.number, job.version.removed) == ("done", manager, 1, 5)
    assert (len(live_rows(master_list)), master_list.versions.count()) == (5, 3)


def test_a_held_delivery_gives_way_to_a_newer_one(master_list, make_user):
    held = deliver(master_list, articles(5))
    deliver(master_list, articles(11))
    with pytest.raises(ValidationError, match="newer delivery"):
        actions.accept(held, make_user("manager"))
    assert (held.status, len(live_rows(master_list)), master_list.versions.count()) == ("cancelled", 11, 2)


@pytest.mark.parametrize("is_running", [False, True])
def test_an_older_submission_never_replaces_a_newer_one(master_list, while_comparing, is_running):
    older, newer = (deliver(master_list, articles(10, text), run=False) for text in ("older", "newer"))
    if is_running:
        while_comparing(lambda: run_here(newer))
    else:
        run_here(newer)
    run_here(older)
    assert (older.status, older.publication, hasattr(older, "version")) == ("done", "superseded", False)
    assert [notice["code"] for notice in older.report["notices"]] == ["superseded"]
    assert live_rows(master_list)[0] == ["0", "newer"]
    assert_no_stray_files(master_list)


def test_a_newer_submission_is_compared_with_what_went_live_meanwhile(master_list, while_comparing):
    older, newer = (deliver(master_list, articles(count), run=False) for count in (20, 10))
    while_comparing(lambda: run_here(older))
    run_here(newer)
    assert (newer.is_held, newer.version.removed, len(live_rows(master_list))) == (True, 10, 20)
    assert_no_stray_files(master_list)


def test_upserts_wait_for_earlier_ones_so_that_none_is_lost(upserted):
    older = deliver(upserted, "article_id1,description\na,older\nb,older\n", run=False)
    newer = deliver(upserted, "article_id1,description\nb,newer\n")
    run_here(older)
    newer.refresh_from_db()
    assert (newer.status, newer.due_at) == ("queued", None)
    react_here()
    newer.refresh_from_db()
    assert newer.due_at, "the older one's ending wakes it"
    run_here(newer)
    assert live_rows(upserted)[10:] == [["a", "older"], ["b", "newer"]]


def test_no_import_is_accepted_while_an_earlier_one_is_still_unseen(transactional_db, upserted):
    """On PostgreSQL it could otherwise be published first, and the earlier upsert would be superseded."""

    def deliver_later():
        with closing(connection):
            return deliver(upserted, articles(1), run=False)

    with ThreadPoolExecutor(1) as other_client:
        with transaction.atomic():
            earlier = deliver(upserted, articles(1), run=False)
            later = other_client.submit(deliver_later)
            assert not wait([later], timeout=1).done
        assert later.result().pk > earlier.pk


def test_an_upsert_is_built_again_on_a_version_restored_meanwhile(upserted, while_comparing):
    deliver(upserted, "article_id1,description\na,mistake\n")
    while_comparing(lambda: publishing.restore(upserted.versions.get(number=1), None))
    deliver(upserted, "article_id1,gross_price\n0,1.50\n")
    rows = live_rows(upserted)
    assert (len(rows), rows[0]) == (10, ["0", "bolt", "1.50"])


def test_an_empty_upsert_is_held(upserted):
    assert deliver(upserted, articles(0)).is_held


def test_an_import_cancelled_at_the_last_moment_publishes_nothing(master_list, while_comparing):
    job = deliver(master_list, articles(11), run=False)
    while_comparing(lambda: actions.cancel(job, None))
    run_here(job)
    assert (job.status, len(live_rows(master_list)), master_list.versions.count()) == ("cancelled", 10, 1)
    assert_no_stray_files(master_list)


def test_saving_a_stale_list_keeps_the_live_version(master_list):
    stale = MasterDataList.objects.get(pk=master_list.pk)
    deliver(master_list, articles(11))
    stale.save()
    assert len(live_rows(master_list)) == 11


def test_an_import_keeps_the_rules_that_it_was_submitted_with(master_list):
    job = deliver(master_list, articles(5), run=False)
    master_list.hold_percent = 100
    master_list.save()
    assert run_here(job).is_held
    assert job.request.rules != master_list.rules
    assert run_here(actions.retry(job, None)).publication == "published"


def test_several_files_are_one_delivery(organization):
    master_list = add_list(organization, config={"merge": {"how": "left", "on": ["article_id1"]}})
    files = [ContentFile(articles(1).encode(), "a.csv"), ContentFile(b"article_id1,gross_price\n0,2\n", "b.csv")]
    run_here(import_into(master_list, files))
    assert live_rows(master_list) == [["0", "bolt", "2"]]


def test_deleting_a_list_deletes_its_files_and_ends_its_imports(master_list, django_capture_on_commit_callbacks):
    folder, job = master_list.folder, deliver(master_list, articles(10), run=False)
    with django_capture_on_commit_callbacks(execute=True):
        master_list.delete()
    assert not default_storage.exists(folder)
    assert "no longer exists" in run_here(job).error
