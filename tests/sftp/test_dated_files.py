"""Where a pattern holds a date, that date says which file is the newer."""

import pytest
from django.core.files.base import ContentFile

from imports.deliveries.receiving import receive
from imports.jobs import actions
from imports.jobs.models import Job
from imports.masterdata.list_imports import ListImport
from tests.admin.lists import live_rows
from tests.sftp.test_matching import results
from tests.worker import react_here, run_here
from transformations.masterdata.patterns import date_in

PATTERN = "%d.%m.%Y.csv"
OLD, NEW, NEXT = "31.12.2023.csv", "01.01.2024.csv", "02.01.2024.csv"


def rows(**descriptions):
    return "article_id1,description\n" + "".join(f"{key},{value}\n" for key, value in descriptions.items())


@pytest.mark.parametrize(
    ("pattern", "name", "date"),
    [
        ("A(%Y%m%d)_%H%M.csv", "a(20240315)_0930.CSV", (2024, 3, 15, 9, 30, 0)),
        ("%Y%m-%Y%m.csv", "202312-202401.csv", (2024, 1, 0, 0, 0, 0)),
        ("%Y%m%d.csv", "20241315.csv", None),
        ("%m%d.csv", "0315.csv", None),
    ],
)
def test_the_date_in_a_name(pattern, name, date):
    assert date_in(pattern, name) == date


@pytest.mark.parametrize("mode", ["replace", "upsert"])
@pytest.mark.parametrize("is_removed", [False, True])
def test_a_late_file_waits_for_a_person(fed_by, put, folder, make_user, mode, is_removed):
    master_list = fed_by(PATTERN, mode=mode)
    put(NEW, rows(a="new"))
    if is_removed:
        folder.remove(NEW)
    [late] = put(OLD, rows(a="old"))
    assert (late.version.held_because.key, live_rows(master_list)) == ("held.older_date", [["a", "new"]])
    actions.accept(late, make_user("manager"))
    assert live_rows(master_list) == [["a", "old"]]
    assert [job.publication for job in put(NEXT, rows(a="next")) + put(NEXT, rows(a="mended"))] == ["published"] * 2


def test_of_waiting_files_the_newest_by_date_replaces_the_list(fed_by, put):
    fed_by(PATTERN)
    put(NEW, match=False)
    assert [job.name for job in put(OLD)] == [NEW]
    assert results() == [(NEW, "imported"), (OLD, "outdated")]
    assert put(OLD) == put(NEW) == []  # the whole archive again


def test_waiting_upserts_go_in_the_order_of_their_dates(fed_by, put):
    master_list = fed_by(PATTERN, mode="upsert")
    put(NEW, rows(a="new"), match=False)
    put(OLD, rows(a="old", b="old"))
    assert live_rows(master_list) == [["a", "new"], ["b", "old"]]


def test_a_late_upsert_still_waits_after_the_next_one(fed_by, put, work, make_user):
    master_list = fed_by(PATTERN, mode="upsert")
    put(NEW, rows(a="new")), put(OLD, rows(b="old")), put(NEXT, rows(c="next"))
    react_here(), work()
    waiting = Job.objects.get(status="review")
    actions.accept(waiting, make_user("manager"))
    work()
    assert sorted(live_rows(master_list)) == [["a", "new"], ["b", "old"], ["c", "next"]]


def test_a_file_is_merged_with_the_other_patterns_newest_by_date(fed_by, put):
    fed_by(PATTERN, "extra.csv")
    put(NEW), put(OLD)
    assert [job.name for job in put("extra.csv", rows(x="extra"))] == [f"{NEW}, extra.csv"]


@pytest.mark.parametrize("channel", ["admin", "api"])
def test_uploads_are_judged_by_their_dates_too(fed_by, organization, channel):
    asked = ListImport(master_list=fed_by(PATTERN).pk)

    def upload(name):
        file = ContentFile(rows(a=name).encode(), name)
        return run_here(receive(asked, [file], organization, channel=channel).job).publication

    assert [upload(name) for name in (NEW, "by hand.csv", OLD, NEXT)] == ["published", "published", "held", "published"]
