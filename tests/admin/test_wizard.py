"""The wizard's pages and jobs: who may do what, and what is saved."""

import json
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from imports.configuration.models import Revision
from imports.files.models import InputFormat
from imports.jobs.actions import retry
from imports.jobs.expiry import delete_expired_jobs
from imports.jobs.models import Job
from tests.worker import run_here

JOBS = "/admin/jobs/job/"
PRICES = b"Price list;;;\nsku;name;unit;price\n007;Nut;pc;1,50\n008;Bolt;pc;2,50\n"


def start(client, content=PRICES):
    response = client.post(f"{JOBS}wizard/", {"file": SimpleUploadedFile("eckstein_2027-01.csv", content)})
    job = run_here(Job.objects.first())
    assert response.url == f"{JOBS}wizard/{job.pk}/"
    return job


def try_choices(client, job, **choices):
    answer = client.post(f"{JOBS}wizard/{job.pk}/try/", {"choices": json.dumps(choices)}).json()
    return run_here(Job.objects.get(pk=answer["id"]))


def finish(client, job, action, proposal=None, **fields):
    return client.post(f"{JOBS}wizard/{job.pk}/", {"proposal": (proposal or job).pk, "action": action, **fields})


def output(client, job):
    return (
        b"".join(client.get(f"{JOBS}{job.pk}/download/output.csv/").streaming_content).decode("utf-8-sig").splitlines()
    )


def test_a_member_runs_the_previewed_choices_once_and_cannot_save(client_as, make_project):
    client, project = client_as("member"), make_project()
    job = start(client)
    proposal = try_choices(client, job, sheets=[{"name": "", "left_out": ["unit", "price"]}])
    assert finish(client, job, "save", proposal, name="Mine").status_code == 403
    assert "Select a valid choice" in finish(client, job, "run", proposal, project="new").text
    finish(client, job, "run", proposal, project=project.pk)
    ran = run_here(Job.objects.first())
    assert (
        output(client, ran) == output(client, run_here(retry(ran, client.user))) == ["sku,name", "007,Nut", "008,Bolt"]
    )
    assert not InputFormat.objects.exists()
    assert "eckstein" in (listed := client.get(JOBS).text)
    assert f"{JOBS}{job.pk}/change/" not in listed

    Job.objects.update(created_at=timezone.now() - timedelta(days=2))
    delete_expired_jobs()
    assert not Job.objects.filter(pk__in=[job.pk, proposal.pk]).exists()
    assert ran.uploads[0].file.read() == PRICES


def test_a_saved_format_goes_just_before_one_that_would_hide_it(client_as, organization):
    client = client_as("manager")
    for name, column in (("Other", "ean"), ("Loose", "sku"), ("Last", "gtin")):
        params = {"columns": [{"name": column}]}
        InputFormat.objects.create(organization=organization, name=name, file_type="csv", params=params)
    job = start(client)
    assert 'value="Eckstein"' in client.get(f"{JOBS}wizard/{job.pk}/").text
    assert "already a format called “Last”" in finish(client, job, "save", name="Last").text
    finish(client, job, "save", name="Eckstein")
    assert [found.name for found in InputFormat.objects.all()] == ["Other", "Eckstein", "Loose", "Last"]

    again = start(client)
    finish(client, again, "save", try_choices(client, again, key=["name"]), replace="on")
    assert InputFormat.objects.count() == 4
    assert InputFormat.objects.get(name="Eckstein").params["unique_columns"] == ["name"]
    assert Revision.objects.values_list("author", "way")[0] == (client.user.username, "File Format wizard")


def test_a_job_that_no_format_fitted_offers_the_wizard_on_its_file(client_as, make_project, make_job):
    client, project = client_as("manager"), make_project()
    failed = make_job(project, b"<all><part><no>1</no><t>Nut</t></part><part><no>2</no><t>Pin</t></part></all>")
    offer = f"{JOBS}{failed.pk}/wizard/"
    assert offer in client.get(failed.get_absolute_url()).text
    assert offer not in client_as("viewer").get(failed.get_absolute_url()).text
    client.post(offer)
    job = run_here(Job.objects.first())
    assert f'value="{project.pk}" selected' in client.get(f"{JOBS}wizard/{job.pk}/").text
    finish(client, job, "save_and_run", name="Parts", project=project.pk)
    ran = run_here(Job.objects.first())
    assert output(client, ran) == ["no,t", "1,Nut", "2,Pin"]
    assert f"{JOBS}{ran.pk}/wizard/" not in client.get(ran.get_absolute_url()).text


def test_bad_files_and_choices_are_explained(client_as):
    client = client_as("manager")
    assert "a PDF document" in client.get(f"{JOBS}wizard/{start(client, b'%PDF-1.7').pk}/").text
    job, other = start(client), start(client)
    for choices in ("{", "[]", '{"separator": "ab"}', '{"sheets": [{"name": "", "header_row": 0}]}'):
        assert client.post(f"{JOBS}wizard/{job.pk}/try/", {"choices": choices}).status_code == 400
    empty = try_choices(client, job, sheets=[{"name": "", "left_out": ["sku", "name", "unit", "price"]}])
    for proposal in (empty, other):
        assert "give no rows yet" in finish(client, job, "save", proposal, name="X").text
    assert not InputFormat.objects.exists()


@pytest.mark.parametrize(("role", "is_outsider", "status"), [("viewer", False, 403), ("admin", True, 404)])
def test_viewers_and_other_organizations_reach_nothing(client_as, other_organization, role, is_outsider, status):
    job = start(client_as("manager"))
    client = client_as(role, other_organization) if is_outsider else client_as(role)
    page = f"{JOBS}wizard/{job.pk}/"
    answers = [client.get(page), client.get(f"{page}proposal/"), client.post(f"{page}try/"), finish(client, job, "run")]
    assert {answer.status_code for answer in answers} == {status}


def test_the_columns_of_a_file_with_no_header_are_left_out_and_renamed(client_as):
    client = client_as("manager")
    job = start(client, b"10001;Schraube;1,50\n10002;Mutter;0,20\n10003;Scheibe;0,05\n10004;Nagel;0,15\n")
    for renamed, header in (({}, "Column A,Column C"), ({"Column A": "sku"}, "sku,Column C")):
        sheet = {"name": "", "left_out": ["Column B"], "renamed": renamed}
        proposal = try_choices(client, job, sheets=[sheet], answers=[{"option": "has_header", "value": False}])
        assert proposal.report["proposal"]["sheets"][0]["columns"] == ["Column A", "Column B", "Column C"]
        finish(client, job, "save_and_run", proposal, name=header, project="new")
        assert output(client, run_here(Job.objects.first()))[:2] == [header, '10001,"1,50"']
