"""Dry runs of unsaved formats and steps, and the suggestions that they bring."""

import json

import pytest
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.urls import reverse

from imports.files.models import InputFormat, OutputFormat, Upload
from imports.jobs.intake import submit
from imports.jobs.models import Job
from imports.projects.dry_runs import ProjectDryRun
from imports.projects.runs import ProjectRun
from tests.worker import run_here

START = "admin:jobs_job_dry_run"
FILE = b"Ref,Price,Shelf\n" + b"a,1,x\n" * 30 + b" <b>late ,2,x\nbad,n/a,x\n"
MAPPING = {"type": "mapping", "fields": [{"name": "sku", "from": "Ref"}, {"name": "Price"}]}
CLEANING = {
    "type": "normalization",
    "fields": [{"name": "sku", "transformations": [{"name": "trim_whitespaces"}]}, {"name": "Price", "type": "number"}],
}


def start(client, organization, *editors, subject="steps", content=FILE, **fields):
    posted = {"type": [kind for kind, _ in editors], "params": [text for _, text in editors], **fields}
    if content is not None:
        posted["file"] = ContentFile(content, "sample.csv")
    return client.post(reverse(START), {"organization": organization.pk, "subject": subject, **posted})


def finish(client, response):
    job = run_here(Job.objects.first())
    return job, client.get(response.json()["dry_run_result"]).text


def editor(step):
    return step["type"], json.dumps(step)


def csv_format(organization, name, *columns):
    params = {"columns": [{"name": column} for column in columns]}
    return InputFormat.objects.create(organization=organization, name=name, file_type="csv", params=params)


def test_unsaved_steps_show_their_before_and_after(client_as, organization, make_project):
    client, project = client_as("manager"), make_project()
    job, page = finish(client, start(client, organization, editor(MAPPING), editor(CLEANING), project=project.pk))
    reading, mapping, cleaning = job.report["walkthrough"]
    assert [column["name"] for column in reading["columns"]] == ["Ref", "Price", "Shelf"]
    assert (mapping["dropped"], mapping["untouched"], mapping["columns"][0]["from"]) == (["Shelf"], 1, ["Ref"])
    assert (cleaning["rows_in"], cleaning["rows_out"], cleaning["places"][-1]) == (32, 31, "row 32")
    assert "<del> &lt;b&gt;late </del> → <ins>&lt;b&gt;late</ins>" in page
    assert "Rows that would be rejected" in page
    assert not project.steps.exists()
    assert "sample.csv" not in client.get(reverse("admin:jobs_job_changelist")).text


def test_a_refusal_still_shows_the_stages_before_it(client_as, organization):
    client = client_as("manager")
    job, page = finish(client, start(client, organization, editor(CLEANING)))
    assert job.status == "failed"
    assert "Step 1: normalization" in page and "The file, as read" in page


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (("mapping", '{"feilds": []}'), "Step 2: Unknown key"),
        (("mapping", "{"), "Step 2: This is not valid JSON"),
        (("", "{}"), "Step 2: Choose a type."),
    ],
)
def test_a_wrong_step_is_named_and_starts_nothing(client_as, organization, second, message):
    errors = start(client_as("manager"), organization, editor(MAPPING), second).json()["errors"]
    assert errors[0].startswith(message)
    assert not Job.objects.exists()


@pytest.mark.parametrize(
    ("unsaved", "key"),
    [
        ({"steps": 3}, "steps"),
        ({"format": []}, "format"),
        ({"format": {"file_type": "csv"}}, "format"),
    ],
)
def test_wrong_settings_are_refused_by_key(organization, unsaved, key):
    with pytest.raises(ValidationError) as caught:
        submit(ProjectDryRun(**unsaved), [ContentFile(FILE, "a.csv")], organization)
    assert list(caught.value.message_dict) == [key]


def test_a_format_is_told_which_others_it_hides_and_which_hide_it(client_as, organization, other_organization):
    client = client_as("manager")
    csv_format(other_organization, "Theirs", "Ref")
    csv_format(organization, "General", "Ref"), csv_format(organization, "Unrelated", "EAN")
    edited = csv_format(organization, "Edited", "EAN")
    csv_format(organization, "Specific", "Ref", "Price")
    unsaved = ("csv", '{"columns": [{"name": "Price"}]}')

    job, page = finish(client, start(client, organization, unsaved, subject="format", input_format=edited.pk))
    assert job.report["overlaps"] == {"earlier": ["General"], "later": ["Specific"]}
    assert "hides a later format" in page and "would take this file first" in page

    job, _ = finish(client, start(client, organization, unsaved, subject="format"))
    assert job.report["overlaps"] == {"earlier": ["General", "Specific"], "later": []}

    job, _ = finish(client, start(client, organization))
    assert (job.report["format"], job.report["overlaps"]) == ("General", {"earlier": [], "later": ["Specific"]})


def test_suggestions_learn_only_from_the_own_organization(client_as, organization, other_organization, make_project):
    client = client_as("manager")
    make_project({"type": "mapping", "fields": [{"name": "bin", "from": "Shelf"}]})
    make_project({"type": "mapping", "fields": [{"name": "secret", "from": "Ref"}]}, organization=other_organization)
    job, page = finish(client, start(client, organization, subject="suggest"))
    assert {entry["target"]: entry["source"] for entry in job.report["suggestions"]["targets"]}["bin"] == "Shelf"
    assert "secret" not in page


def test_an_exception_follows_its_format_to_a_new_name(organization, other_organization, make_project):
    step = {"type": "mapping", "fields": [{"name": "sku", "exceptions": [{"format": "Dupont", "from": "Ref"}]}]}
    projects = [make_project(step), make_project(step, organization=other_organization)]
    renamed = csv_format(organization, "Dupont", "Ref")
    renamed.name = "Dupont SA"
    renamed.save()
    names = [project.steps.get().params["fields"][0]["exceptions"][0]["format"] for project in projects]
    assert names == ["Dupont SA", "Dupont"]


def test_a_recent_upload_can_be_the_sample(client_as, organization, make_project, make_job):
    client, upload = client_as("manager"), make_job(make_project()).uploads[0]
    Upload.objects.create(organization=organization, name="still being stored.csv", size=1)
    samples = client.get(reverse(f"{START}_samples"), {"organization": organization.pk}).json()["samples"]
    assert [sample["id"] for sample in samples] == [upload.pk]
    assert finish(client, start(client, organization, content=None, upload=upload.pk))[0].rows_output == 1


def test_dry_runs_stay_within_organization_and_role(
    client_as, organization, other_organization, make_project, make_job
):
    theirs = make_job(make_project(organization=other_organization))
    client, upload = client_as("manager"), theirs.uploads[0].pk
    asked = {"organization": other_organization.pk, "wanted": upload, "project": theirs.project_id}
    assert client.get(reverse(f"{START}_samples"), asked).json()["samples"] == []
    assert start(client, other_organization).json()["errors"]
    assert start(client, organization, content=None, upload=upload).json()["errors"]
    assert start(client, organization, project=theirs.project_id).json()["errors"]
    result, member = start(client, organization).json()["dry_run_result"], client_as("member")
    assert start(member, organization).status_code == member.get(result).status_code == 403
    assert client_as("admin", other_organization).get(result).status_code == 404


def test_a_job_offers_a_mapping_when_one_is_missing(client_as, make_project, make_job):
    empty, unfitting = make_job(make_project()), make_job(make_project(MAPPING, name="Other"))
    fitting = make_job(unfitting.project, FILE)

    def offers(client):
        return ["Suggest a mapping" in client.get(job.get_absolute_url()).text for job in (empty, unfitting, fitting)]

    assert offers(client_as("manager")) == [True, True, False]
    assert offers(client_as("member")) == [False, False, False]


def test_a_sample_is_offered_as_its_job_read_it(client_as, organization, make_project):
    client, project, chosen = client_as("manager"), make_project(), csv_format(organization, "Chosen", "Ref")
    csv_format(organization, "Other", "Price").move(-1)
    answers = [{"option": "decimal_separator", "value": ",", "scope": "format", "part": ""}]
    run = ProjectRun(project=project.pk, input_format=chosen.pk, answers=answers)
    job = submit(run, [ContentFile(FILE, "a.csv")], organization)
    submit(ProjectRun(project=project.pk), job.uploads, organization)
    query = {"organization": organization.pk, "project": project.pk, "job": job.pk}
    (sample,) = client.get(reverse("admin:jobs_job_dry_run_samples"), query).json()["samples"]
    assert (sample["input_format"], sample["answers"]) == (chosen.pk, answers)
    tried, _ = finish(client, start(client, organization, read_with=chosen.pk, answers=json.dumps(answers)))
    assert (tried.report["format"], tried.plan["answers"]) == ("Chosen", answers)


def answered(client, job, value):
    (question,) = job.report["questions"]
    position = [answer["value"] for answer in question["answers"]].index(value)
    return client.post(reverse(f"{START}_answers", args=[job.pk]), {"answer-0": position}).json()


def test_an_answer_about_a_field_goes_into_the_pages_steps(client_as, organization):
    client, params = client_as("manager"), {"separator": ";", "decimal_separator": ","}
    output = OutputFormat.objects.create(organization=organization, name="shop", file_type="csv", params=params)
    job, _ = finish(client, start(client, organization, content=b"sku,price\nA,1.5\n", output_formats=output.pk))
    reply = answered(client, job, "number")
    (change,) = reply["changes"]
    assert (json.loads(change["params"]), reply["answers"]) == ({"fields": [{"name": "price", "type": "number"}]}, [])


@pytest.mark.parametrize(
    ("content", "value"),
    [(b"4006381333931;Bolt;1,50\n5901234123457;Nut;2,50\n", False), ("sku;name\nA;CÃ¢ble\n".encode(), "repair")],
)
def test_a_suggestion_asks_and_goes_on_with_the_answer(client_as, organization, content, value):
    client = client_as("manager")
    job, page = finish(client, start(client, organization, subject="suggest", content=content))
    assert 'name="answer-0"' in page
    answers = json.dumps(answered(client, job, value)["answers"])
    _, page = finish(client, start(client, organization, subject="suggest", content=content, answers=answers))
    assert "Use this mapping" in page
    assert 'name="answer-0"' not in page
