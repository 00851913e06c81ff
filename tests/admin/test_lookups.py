"""Jobs read a list at the version that was live when they were submitted."""

import json

import pytest
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile

from imports.configuration.steps import replace_steps, steps_of
from imports.masterdata.list_imports import ListImport
from imports.masterdata.models import ListVersion, MasterDataList
from imports.projects.history import PROJECTS
from tests.admin.lists import deliver, live_rows, page_of
from tests.admin.reviewing import Reviewer
from tests.worker import run_here

LOOKUP = {"type": "lookup", "list": "Discounts", "on": {"group": "code"}, "take": ["percent"]}
NET = {"type": "compute", "fields": [{"name": "net", "expression": "price * (100 - percent) / 100"}]}
GROUPS = {"type": "normalization", "fields": [{"name": "group"}]}
PRICES = b"sku,group,price\n1,A,200\n2,X,100\n"


def custom_list(organization, name="Discounts", **fields):
    return MasterDataList.objects.create(organization=organization, name=name, list_type="custom", **fields)


@pytest.fixture
def discounts(organization):
    deliver(master_list := custom_list(organization, key=["code"]), "code,percent\nB,20\nA,10\n")
    return master_list


def test_runs_previews_replays_and_explanations_read_the_version_of_the_submission(
    discounts, make_project, make_job, client_as
):
    project = make_project(GROUPS, LOOKUP, NET)
    job = make_job(project, PRICES, run=False)
    deliver(discounts, "code,percent\nB,60\nA,50\n")
    manager = Reviewer(client_as("manager"), run_here(job))
    assert manager.output() == ["1,A,200,10,180"]
    preview = manager.preview(3, "B")
    assert "Still rejected" not in preview["html"]
    assert "remembers" in manager.fix(3, "B", remember_from=preview["id"])["message"]
    assert manager.apply().output() == ["1,A,200,10,180", "2,B,100,20,80"]

    link = page_of(discounts, "records") + "?version=1&amp;record=2"
    assert f'{link}">List “Discounts”, version 1, record 2' in manager.ask("explain", "?column=4", row=0)["html"]
    assert manager.client.get(link.replace("&amp;", "&")).context["found"].rows == [["A", "10"]]
    assert [version.number for version in ListVersion.objects.filter(MasterDataList().needed_versions())] == [1]
    assert manager.output(make_job(project, PRICES)) == ["1,A,200,50,100", "2,B,100,60,40"]


def test_a_missing_or_empty_list_is_named(organization, other_organization, make_project, make_job, client_as):
    deliver(custom_list(other_organization), "code,percent\nA,10\n")
    project = make_project(LOOKUP)
    for action in (lambda: make_job(project, PRICES), lambda: PROJECTS.save(project, PROJECTS.of(project))):
        with pytest.raises(ValidationError, match=r"There is no list .Discounts"):
            action()
    custom_list(organization)
    with pytest.raises(ValidationError, match="has no records to look up"):
        make_job(project, PRICES)
    form = {"name": "New", "organization": organization.pk, "steps-TOTAL_FORMS": 1, "steps-INITIAL_FORMS": 0}
    form |= {"steps-0-type": "lookup", "steps-0-params": json.dumps(LOOKUP)}
    assert "has no records to look up" in client_as("manager").post("/admin/jobs/project/add/", form, follow=True).text


def test_steps_follow_a_new_name_and_keep_their_list_from_deletion(discounts, make_project, make_job, client_as):
    project = make_project(LOOKUP)
    queued = make_job(project, PRICES, run=False)
    discounts.name = "Rebates"
    discounts.save()
    assert steps_of(project) == [LOOKUP | {"list": "Rebates"}]
    assert run_here(queued).rows_output == make_job(project, PRICES).rows_output == 1
    assert "Project “Catalogue”" in client_as("manager").post(page_of(discounts, "delete"), {"post": "yes"}).text
    assert MasterDataList.objects.filter(pk=discounts.pk).exists()


def test_a_delivery_is_not_unchanged_if_a_list_that_it_reads_has_changed(organization, discounts):
    prices = custom_list(organization, "Prices")
    replace_steps(prices, [LOOKUP, NET])
    job = deliver(prices, "group,price\nA,200\n")
    assert live_rows(prices) == [["A", "200", "10", "180"]]
    assert ListImport(master_list=prices.pk).unchanged_since(job.uploads, is_attended=False) == job
    deliver(discounts, "code,percent\nB,20\nA,50\n")
    assert ListImport(master_list=prices.pk).unchanged_since(job.uploads, is_attended=False) is None


@pytest.mark.parametrize(("mark", "expected"), [(",", ["A,1.250,1250"]), (".", ["A,1.250,1.25"]), (None, [])])
def test_a_lists_doubtful_number_is_settled_by_its_configuration_or_rejected(
    organization, make_project, make_job, client_as, mark, expected
):
    config = {"file_reader_kwargs": {"decimal_separator": mark}}
    deliver(custom_list(organization, config=config), "code;percent\nA;1.250\n")
    once = {"type": "compute", "fields": [{"name": "net", "expression": "percent * 1"}]}
    job = make_job(make_project(LOOKUP, once), b"group\nA\n")
    rows = Reviewer(client_as("manager"), job).output()
    assert [row.split(",")[-1] for row in rows] == [row.split(",")[-1] for row in expected]
    assert mark or "decimal_separator" in job.report["causes"][0]["cause"]


def test_a_lists_steps_are_tried_unsaved_then_saved_and_in_its_history(organization, discounts, client_as):
    manager = client_as("manager")
    form = {"name": "Discounts", "mode": "upsert", "hold_percent": 20, "key": "code\r\n", "config": "{}"}
    form |= {"steps-TOTAL_FORMS": 1, "steps-INITIAL_FORMS": 0}
    form |= {"steps-0-type": "filter", "steps-0-params": '{"keep": "percent > 15"}', "steps-0-position": 0}
    sample = {"file": ContentFile(b"code,percent\nC,1\nD,30\n", "new.csv")}
    started = manager.post(page_of(discounts, "dry_run"), form | sample).json()
    assert run_here(discounts.jobs.get(pk=started["job"])).report["changes"]["added"] == 1
    assert "key" in manager.post(page_of(discounts, "change"), form | {"key": ""}).context["adminform"].form.errors
    assert manager.post(page_of(discounts, "change"), form).status_code == 302
    exported = manager.get(page_of(discounts, "export_json")).json()
    assert (exported["steps"], exported["key"]) == ([{"type": "filter", "keep": "percent > 15"}], ["code"])
    assert "percent &gt; 15" in manager.get(page_of(discounts, "history")).text
