"""What a job's or a project's page offers next, and that it works in one click."""

import pytest

from imports.files.models import InputFormat
from imports.jobs.models import Job
from tests.worker import run_here

FEED = b"""<rss xmlns:g="http://base.google.com/ns/1.0"><channel><item>
<g:id>1</g:id><title>Saw</title><g:price>9.90 EUR</g:price><g:brand>Volta</g:brand></item></channel></rss>"""
WIZARD, READY_MADE = "Open in the File Format wizard", "Add the format and run again"


@pytest.mark.parametrize(
    ("content", "offers"),
    [
        (b"", []),
        (b"%PDF-1.4", []),
        (b"<shop><seed>Basil</seed><seed>Dill</seed></shop>", [WIZARD]),
        (FEED, [WIZARD, READY_MADE]),
    ],
    ids=["empty", "pdf", "xml", "feed"],
)
def test_a_refused_file_is_offered_only_what_can_help(client_as, make_project, make_job, content, offers):
    page = client_as("manager").get(make_job(make_project(), content).get_absolute_url()).text
    assert [offer for offer in (WIZARD, READY_MADE) if offer in page] == offers


def test_a_manager_adds_the_ready_made_format_once_and_the_file_is_read(client_as, make_project, make_job):
    job, manager = make_job(make_project(), FEED), client_as("manager")
    address = f"/admin/jobs/job/{job.pk}/add_format/"
    assert client_as("member").post(address).status_code == 403
    manager.post(address), manager.post(address)
    again = run_here(Job.objects.first())
    assert (again.status, again.retry_of, again.report["format"]) == ("done", job, "Google Merchant RSS")
    assert InputFormat.objects.count() == 1


def test_saving_a_project_runs_its_sample_if_that_is_still_there(client_as, make_project, make_job):
    job, manager = make_job(make_project()), client_as("manager")
    address = f"/admin/jobs/project/{job.project_id}/change/"
    form = {"name": "Renamed", "steps-TOTAL_FORMS": 0, "steps-INITIAL_FORMS": 0}
    assert "The file was not run" in manager.post(address, form | {"_run": 10**6}, follow=True).text
    response = manager.post(address, form | {"_run": job.uploads[0].pk})
    again = Job.objects.first()
    assert (response.url, again.target_name, again.uploads) == (again.get_absolute_url(), "Renamed", job.uploads)


def test_the_sample_runs_with_the_steps_that_were_just_saved(client_as, make_project, make_job):
    job = make_job(make_project())
    step = {"steps-0-type": "mapping", "steps-0-params": '{"fields": [{"name": "code", "from": "sku"}]}'}
    form = {"name": "Mapped", "steps-TOTAL_FORMS": 1, "steps-INITIAL_FORMS": 0, "_run": job.uploads[0].pk, **step}
    manager = client_as("manager")
    manager.post(f"/admin/jobs/project/{job.project_id}/change/", form)
    download = manager.get(f"/admin/jobs/job/{run_here(Job.objects.first()).pk}/download/output.csv/")
    assert download.getvalue().decode("utf-8-sig").split()[0].split(",")[0] == "code"


@pytest.mark.parametrize(
    "doubt",
    [{"dated_columns": ["May 2027"]}, {"exceptions": [{"with_columns": ["x"], "from": "sku", "others_have": ["y"]}]}],
)
def test_a_refusal_that_asks_for_a_mapping_leads_to_it(client_as, make_project, make_job, doubt):
    project = make_project({"type": "mapping", "fields": [{"name": "price", "from": "May 2027", **doubt}]})
    job = make_job(project, b"sku,May 2027,June 2027\nA,1,2\n")
    assert job.status == "failed"
    assert "Suggest a mapping from this file</a>" in client_as("manager").get(job.get_absolute_url()).text
