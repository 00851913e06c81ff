"""A list's rejected rows are corrected in review, and never published over something newer."""

import pytest
from django.core.exceptions import PermissionDenied

from imports.configuration.steps import replace_steps
from imports.jobs import actions
from imports.masterdata import publishing
from tests.admin.lists import add_list, deliver, live_rows, page_of
from tests.admin.reviewing import Reviewer
from tests.worker import run_here

HEADER = "article_id1,gross_price\n"
NUMBERS = {"type": "normalization", "fields": [{"name": "gross_price", "type": "number"}]}


@pytest.fixture
def prices(organization):
    master_list = add_list(organization, config={"replace_nan": {"gross_price": "0"}}, mode="upsert")
    replace_steps(master_list, [NUMBERS])
    deliver(master_list, HEADER + "1,10\n2,20\n")
    return master_list


def test_a_correction_publishes_a_new_version_and_undoing_it_leaves_nothing_behind(prices, client_as):
    member = Reviewer(client_as("member"), deliver(prices, HEADER + "1,11\n2,ask\n3,ask\n"))
    member.fix(3, "5", everywhere=True)
    job = member.apply().job
    assert live_rows(prices) == [["1", "11"], ["2", "5"], ["3", "5"]]
    assert (job.status, prices.live.job, prices.live.number, prices.live.changed) == ("done", job, 3, 1)
    member.post("undo", correction=job.corrections.get().pk)
    member.apply()
    assert live_rows(prices) == [["1", "11"], ["2", "20"]]


def test_a_fix_is_remembered_in_the_lists_steps(prices, client_as):
    manager = Reviewer(client_as("manager"), deliver(prices, HEADER + "1,11\n2,ask\n"))
    assert "list remembers" in manager.fix(3, "5", remember_from=manager.preview(3, "5")["id"])["message"]
    assert deliver(prices, HEADER + "1,ask\n").status == "done"
    assert live_rows(prices)[0] == ["1", "5"]


@pytest.mark.parametrize("meanwhile", ["delivery", "rollback"])
def test_corrections_are_not_published_once_the_list_has_moved_on(prices, client_as, make_user, meanwhile):
    member = Reviewer(client_as("member"), deliver(prices, HEADER + "1,11\n2,ask\n"))
    member.fix(3, "5")
    replay = member.start_replay()
    if meanwhile == "delivery":
        deliver(prices, HEADER + "1,10\n")
    else:
        publishing.restore(prices.versions.get(number=1), None)
    assert "moved on" in run_here(replay).error
    assert live_rows(prices) == [["1", "10"], ["2", "20"]]
    assert "not open" in member.post("apply").json()["error"]
    actions.accept(member.job, make_user("it"))


@pytest.mark.parametrize("is_compared_again", [False, True])
def test_a_held_delivery_stays_held_and_is_published_with_its_corrections(
    prices, client_as, make_user, is_compared_again
):
    prices.mode = "replace"
    prices.save()
    deliver(prices, HEADER + "1,10\n2,21\n")
    member = Reviewer(client_as("member"), deliver(prices, HEADER + "1,11\n2,ask\n"))
    member.fix(3, "5")
    job = member.apply().job
    assert (job.is_held, job.rows_rejected, live_rows(prices)) == (True, 0, [["1", "10"], ["2", "21"]])
    assert prices.versions.filter(number=None).get().removed == 0
    if is_compared_again:
        publishing.restore(prices.versions.get(number=1), None)
    actions.accept(job, make_user("it"))
    if is_compared_again:
        run_here(job)
    assert live_rows(prices) == [["1", "11"], ["2", "5"]]


def test_running_an_old_delivery_again_is_for_those_who_may_roll_back(prices, make_user):
    old, member = prices.jobs.get(), make_user("member")
    newest = deliver(prices, HEADER + "1,11\n")
    with pytest.raises(PermissionDenied):
        actions.retry(old, member)
    assert run_here(actions.retry(newest, member)).status == "done"
    run_here(actions.retry(old, make_user("manager")))
    assert live_rows(prices)[0] == ["1", "10"]


def test_deleting_a_list_cancels_its_held_job(prices, client_as):
    held = deliver(prices, HEADER)
    assert held.is_held
    client_as("manager").post(page_of(prices, "delete"), {"post": "yes"})
    held.refresh_from_db()
    assert (held.status, held.error_code) == ("cancelled", "list_deleted")
