"""Input formats, output formats and projects in the admin."""

import json

import pytest
from django.core.exceptions import ValidationError
from django.core.management import call_command

from imports.files.models import InputFormat, OutputFormat
from imports.projects.models import Project
from transformations.ready_made import ready_made_formats

FORMATS = "/admin/files/inputformat/"


def names():
    return "".join(InputFormat.objects.values_list("name", flat=True))


def test_formats_are_added_last_and_can_be_moved(client_as, organization):
    client = client_as("manager")
    for name in "abc":
        client.post(f"{FORMATS}add/", {"name": name, "organization": organization.pk, "file_type": "csv"})
    assert names() == "abc"
    for name, move, order in [("c", "up", "acb"), ("a", "up", "acb"), ("a", "down", "cab"), ("b", "first", "bca")]:
        assert client.post(f"{FORMATS}{InputFormat.objects.get(name=name).pk}/move/{move}/", follow=True).text
        assert names() == order


def test_renaming_to_a_taken_name_is_an_error_on_the_form(client_as, organization):
    _, second = (InputFormat.objects.create(organization=organization, name=name, file_type="csv") for name in "ab")
    response = client_as("manager").post(f"{FORMATS}{second.pk}/change/", {"name": "a", "file_type": "csv"})
    assert "already exists" in response.text


def test_ready_made_formats_are_added_once(client_as, organization):
    client = client_as("manager")
    for slug in ready_made_formats():
        assert client.post(f"{FORMATS}ready-made/", {"slug": slug, "organization": organization.pk}).status_code == 302
    assert (
        "already exists" in client.post(f"{FORMATS}ready-made/", {"slug": slug, "organization": organization.pk}).text
    )
    assert [added.as_json() for added in InputFormat.objects.all()] == list(ready_made_formats().values())
    assert client_as("member").get(f"{FORMATS}ready-made/").status_code == 403


def test_the_model_itself_checks_options(organization):
    wrong = InputFormat(organization=organization, name="a", file_type="excel", params={"sheets": [{"nmae": "A"}]})
    with pytest.raises(ValidationError) as caught:
        wrong.full_clean()
    assert caught.value.message_dict["params"][0].startswith("Sheet 1: Unknown key")


def test_stored_json_keeps_its_order_and_nul(organization):
    params = {"z": "\0", "a": [1.0, None]}
    InputFormat.objects.create(organization=organization, name="a", params=params)
    assert json.dumps(InputFormat.objects.get().params) == json.dumps(params)


@pytest.mark.parametrize("name", ["../up", "a/b", "Output", "rejected", "a.csv", "line\n"])
def test_an_outputs_name_must_make_a_file_name_of_its_own(organization, name):
    with pytest.raises(ValidationError) as caught:
        OutputFormat(organization=organization, name=name).full_clean()
    assert list(caught.value.message_dict) == ["name"]


@pytest.mark.parametrize(("positions", "order"), [(["", ""], "ab"), ([1, 0], "ba")])
def test_steps_are_saved_in_order(client_as, organization, positions, order):
    fields = {"name": "P", "organization": organization.pk, "steps-TOTAL_FORMS": 2, "steps-INITIAL_FORMS": 0}
    for number, (name, position) in enumerate(zip("ab", positions, strict=True)):
        step = {"type": "mapping", "params": json.dumps({"fields": [{"name": name}]}), "position": position}
        fields |= {f"steps-{number}-{key}": value for key, value in step.items()}
    assert client_as("manager").post("/admin/jobs/project/add/", fields).status_code == 302
    assert "".join(step.params["fields"][0]["name"] for step in Project.objects.get().steps.all()) == order


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", check=True, dry_run=True)
