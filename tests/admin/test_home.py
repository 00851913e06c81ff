"""The home page."""

import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from imports.jobs.actions import retry
from imports.jobs.intake import submit
from imports.jobs.models import Job, Worker
from imports.projects.runs import ProjectRun
from tests.admin.lists import add_list, articles, deliver
from tests.worker import run_here

STRICT = {"type": "normalization", "fields": [{"name": "sku", "type": "gtin"}]}


def names(group):
    return [job.name for job in group.jobs]


def test_it_shows_what_needs_a_person(client_as, organization, other_organization, make_project, make_job):
    project = make_project(STRICT)
    make_job(project, name="review.csv"), make_job(project, b"", name="failed.csv")
    retry(make_job(project, b"", name="again.csv"), None)
    old = make_job(project, b"", name="old.csv")
    Job.objects.filter(pk=old.pk).update(created_at=timezone.now() - timedelta(days=31))
    master_list = add_list(organization)
    deliver(master_list, "", name="since-delivered.csv")
    deliver(master_list, articles(10)), deliver(master_list, articles(2), name="half.csv")
    make_job(make_project(STRICT, organization=other_organization), name="secret.csv")
    add_list(other_organization, "Secret list")

    page = client_as("member").get("/admin/")
    shown = page.context
    assert names(shown["in_review"]) == ["half.csv", "review.csv"]
    assert (names(shown["failed"]), names(shown["unfinished"])) == (["failed.csv"], ["again.csv"])
    assert [bar.count for bar in shown["chart"]["totals"]] == [1, 2, 3]
    assert [(found.live.records, job.name) for found, job in shown["lists"]] == [(10, "half.csv")]
    assert "Held" in page.text and "Upload a file" in page.text and "secret" not in page.text.lower()
    assert "Upload a file" not in client_as("viewer").get("/admin/").text


def test_its_queries_do_not_grow(client_as, organization, make_project, make_job):
    client, project = client_as("manager"), make_project(STRICT)

    def queries_after_adding(numbers):
        for number in numbers:
            make_job(project), make_job(project, b""), make_job(project, run=False)
            deliver(add_list(organization, f"List {number}"), articles(1))
        with CaptureQueriesContext(connection) as queries:
            client.get("/admin/")
        return len(queries)

    assert queries_after_adding([0]) == queries_after_adding([1, 2, 3])


def test_it_counts_jobs_in_an_index(client_as, organization, make_project, make_job):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL rightly reads a small table whole")
    client, project = client_as("member"), make_project(STRICT)
    make_job(project), make_job(project, b""), make_job(project, run=False), add_list(organization)
    with CaptureQueriesContext(connection) as queries:
        client.get("/admin/")
    about_jobs = [query["sql"] for query in queries if "jobs_job" in query["sql"]]
    with connection.cursor() as cursor:
        for sql in about_jobs:
            steps = [row[3] for row in cursor.execute(f"EXPLAIN QUERY PLAN {sql}").fetchall()]
            assert not [step for step in steps if re.match(r"SCAN (jobs_job|[UV]\d)", step)], sql
            assert not [step for step in steps if "USING INDEX jobs_job_organization" in step], sql
            if "COUNT(*)" in sql:
                assert "COVERING INDEX" in next(step for step in steps if "jobs_job" in step), sql


@pytest.mark.parametrize("how", ["the wizard", "a new upload", "dismissing"])
def test_a_settled_failure_leaves(client_as, make_project, make_job, how):
    member, project = client_as("member"), make_project({"type": "mapping", "fields": [{"name": "missing"}]})
    failed = make_job(project)
    make_job(project, b"other\n1\n", name="other.csv")
    make_job(make_project(name="Unrelated"))
    assert names(member.get("/admin/").context["failed"]) == ["other.csv", "prices.csv"]
    if how == "the wizard":
        run_here(submit(ProjectRun(project=make_project(name="New").pk), failed.uploads, project.organization))
    elif how == "a new upload":
        project.steps.all().delete()
        make_job(project)
    else:
        dismiss = reverse("admin:jobs_job_dismiss", args=[failed.pk])
        assert client_as("viewer").post(dismiss).status_code == 403
        assert member.post(dismiss, {"from_home": ""}).url == "/admin/"
    assert names(member.get("/admin/").context["failed"]) == ["other.csv"]


def test_a_silent_worker_does_not_count(client_as):
    client = client_as("viewer")
    Worker.objects.create(name="gone", queue="jobs", seen_at=timezone.now() - timedelta(minutes=1))
    assert "No worker is running" in client.get("/admin/").text
    Worker.objects.create(name="here", queue="jobs", seen_at=timezone.now())
    page = client.get("/admin/").text
    assert "1 worker is running" in page and "Dry runs and the wizard have no worker" in page


def test_an_empty_installation_says_what_to_do(client_as):
    assert "Set up a new supplier" in client_as("manager").get("/admin/").text
    assert "Ask a manager" in client_as("member").get("/admin/").text


@pytest.mark.parametrize(
    "page", ["jobs_job", "jobs_project", "files_outputformat", "masterdata_masterdatalist", "accounts_apitoken"]
)
def test_an_empty_overview_says_what_to_do(client_as, page):
    text = client_as("admin").get(reverse(f"admin:{page}_changelist")).text
    start = "jobs_project_layout" if page == "jobs_project" else f"{page}_add"
    assert reverse(f"admin:{start}") in text.partition('<p class="sdm-intro">')[2].partition("</p>")[0]
