"""The history of formats, projects and lists; restoring, duplicating, exporting and importing them."""

import json

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from imports.accounts.models import ApiToken
from imports.accounts.tokens import issue
from imports.configuration.history.differences import differences
from imports.configuration.models import Revision
from imports.files.models import InputFormat, OutputFormat
from imports.masterdata.models import MasterDataList
from imports.projects.models import Project
from tests.admin.lists import add_list, articles, deliver

MAPPING = {"type": "mapping", "fields": [{"name": "sku", "from": "Ref"}]}
CLEANING = {"type": "normalization", "fields": [{"name": "sku", "requirement_level": "required"}]}
EXTRACTION = {"type": "extraction", "fields": [{"name": "pack", "from": "sku", "pattern": "x"}]}


def url(model, page, *arguments):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=arguments)


def revisions(row):
    return Revision.objects.filter(kind=row._meta.model_name, object_id=row.pk)


def steps(project):
    return [step.as_json() for step in project.steps.all()]


def save_project(client, project, *changed):
    """Posts the project's page. None deletes the step in that place."""
    fields = {"name": project.name, "steps-TOTAL_FORMS": len(changed), "steps-INITIAL_FORMS": len(changed)}
    for number, (saved, step) in enumerate(zip(project.steps.all(), changed, strict=True)):
        row = {"id": saved.pk, "type": saved.type, "params": json.dumps(step or saved.params), "position": number}
        fields |= {f"steps-{number}-{key}": value for key, value in {**row, "DELETE": step is None}.items()}
    assert client.post(url(Project, "change", project.pk), fields).status_code == 302


@pytest.fixture(params=["inputformat", "outputformat", "project", "list"])
def row(request, organization, make_project):
    if request.param == "project":
        project = make_project(MAPPING, CLEANING, name="First")
        project.output_formats.add(OutputFormat.objects.create(organization=organization, name="shop"))
        return project
    if request.param == "list":
        return add_list(organization, "First", config={"columns": {"article_id1": "Nr"}}, hold_percent=5)
    model = InputFormat if request.param == "inputformat" else OutputFormat
    params = {"separator": ";", "columns": [{"name": "Größe"}]}
    return model.objects.create(organization=organization, name="First", file_type="csv", params=params)


def test_one_save_is_one_revision_with_its_author_and_a_diff(client_as, make_project):
    client, project = client_as("manager"), make_project(MAPPING, CLEANING)
    before = revisions(project).count()
    renamed = {"type": "mapping", "fields": [{"name": "sku", "from": "<b>Nr"}]}
    save_project(client, project, renamed, None)
    save_project(client, project, renamed)
    assert revisions(project).count() == before + 1
    page = client.get(url(Project, "history", project.pk)).text
    assert f"by {client.user}" in page
    assert "Step 1 (mapping) › Fields › sku › From" in page and "<ins>“&lt;b&gt;Nr”</ins>" in page


def test_a_deleted_step_comes_back_without_undoing_later_changes(client_as, make_project):
    client, project = client_as("manager"), make_project(MAPPING, CLEANING, EXTRACTION)
    whole, later = revisions(project).first(), {**MAPPING, "keep_unmapped": True}
    save_project(client, project, MAPPING, None, EXTRACTION)
    save_project(client, project, later, EXTRACTION)
    assert 'name="step" value="1"' in client.get(url(Project, "history", project.pk)).text
    client.post(url(Project, "revert", whole.pk), {"step": 1})
    assert steps(project) == [later, CLEANING, EXTRACTION]
    client.post(url(Project, "revert", whole.pk))
    assert steps(project) == [MAPPING, CLEANING, EXTRACTION]


def test_what_was_deleted_can_be_brought_back(client_as, row):
    client, exported = client_as("manager"), url(row, "export_json", row.pk)
    before = client.get(exported).json()
    client.post(url(row, "changelist"), {"action": "delete_selected", "_selected_action": row.pk, "post": "yes"})
    deletion = revisions(row).first()
    assert (deletion.deleted, deletion.author) == (True, client.user.username)
    assert "Bring it back" in client.get(url(row, "all_history"), {"deleted": ""}).text
    client.post(url(row, "revert", deletion.pk))
    assert client.get(exported).json() == before
    assert "Nothing is deleted" in client.get(url(row, "all_history"), {"deleted": ""}).text


def test_a_version_that_is_no_longer_valid_is_not_restored(client_as, make_project):
    project = make_project(MAPPING, {"type": "mapping", "feilds": []})
    broken = revisions(project).first()
    project.steps.last().delete()
    page = client_as("manager").post(url(Project, "revert", broken.pk), follow=True).text
    assert "Nothing was restored. Step 2: Unknown key" in page
    assert steps(project) == [MAPPING]


def test_export_import_and_duplicate_keep_everything(client_as, organization, row):
    client, target = client_as("manager"), {"organization": organization.pk}
    exported = client.get(url(row, "export_json", row.pk))
    clash = client.post(url(row, "import"), {"file": ContentFile(exported.content, "a.json"), **target})
    assert "already exists" in clash.text
    client.post(url(row, "import"), {"file": ContentFile(exported.content, "a.json"), "name": "Imported", **target})
    client.post(url(row, "duplicate", row.pk), {"name": "Copy", **target})
    for name in ("Imported", "Copy"):
        made = type(row).objects.get(name=name)
        assert client.get(url(row, "export_json", made.pk)).json() == exported.json() | {"name": name}
        assert revisions(made).count() == 1


@pytest.mark.parametrize(
    "content",
    [
        *(b"\xff\xfe", b"[1]", b"{", b"{}", b'{"name": ["x"]}', b'{"name": "\\ud800"}', b'{"nmae": "x"}'),
        b'{"name": "x", "steps": [{"type": []}]}',
        b'{"name": "x", "steps": [{"type": "mapping"}, {"type": "extraction"}]}',
        b'{"name": "x", "list_type": "articles", "config": {"columns": {"nope": "A"}}}',
        b'{"name": "x", "file_type": "csv", "params": {"\\ud800": 1}}',
    ],
)
def test_a_wrong_file_imports_nothing(client_as, organization, content):
    client = client_as("manager")
    for model in (InputFormat, Project, MasterDataList):
        posted = {"file": ContentFile(content, "a.json"), "organization": organization.pk}
        assert client.post(url(model, "import"), posted).context["form"].errors
        assert not model.objects.exists()
    assert not Revision.objects.exists()


def test_history_stays_within_organization_and_role(client_as, organization, other_organization, row):
    revert, posted = url(row, "revert", revisions(row).first().pk), {"name": "Copy", "organization": organization.pk}
    stranger, member = client_as("admin", other_organization), client_as("member")
    assert "First" not in stranger.get(url(row, "all_history")).text
    assert {stranger.get(url(row, page, row.pk)).status_code for page in ("history", "export_json", "duplicate")} == {
        404
    }
    assert stranger.post(revert).status_code == 404
    assert "First" in member.get(url(row, "history", row.pk)).text
    for page in (revert, url(row, "duplicate", row.pk), url(row, "import")):
        assert member.post(page, posted).status_code == 403
    client_as("manager").post(url(row, "duplicate", row.pk), posted | {"organization": other_organization.pk})
    assert not type(row).objects.filter(name="Copy").exists()


def test_an_import_of_records_is_no_change_of_configuration(organization):
    master_list = add_list(organization)
    assert deliver(master_list, articles(3)).status == "done"
    assert revisions(master_list).count() == 1


def test_a_change_through_the_api_is_recorded(client, organization, make_user):
    user = make_user("manager")
    headers = {"Authorization": f"Token {issue(ApiToken(user=user, organization=organization, name='ERP'))}"}
    body = {"name": "By API", "steps": [MAPPING, CLEANING]}
    assert client.post("/api/v1/projects/", body, "application/json", headers=headers).status_code == 201
    revision = Revision.objects.get()
    assert (revision.author, revision.way, revision.content["steps"]) == (user.username, "API", body["steps"])


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({"factor": 2}, {"factor": 2.0}, [("Factor", "changed", "2", "2.0")]),
        ({"values": {"a_b": "1"}}, {"values": {}}, [("Values › a_b", "removed", "“1”", "")]),
        ({"params": {}}, {"params": {"on": ["Ref"]}}, [("On", "added", "", "“Ref”")]),
        (
            {"steps": [MAPPING, CLEANING]},
            {"steps": [CLEANING, MAPPING]},
            [("Order of the steps", "moved", "mapping, normalization", "normalization, mapping")],
        ),
    ],
)
def test_differences_in_words(before, after, expected):
    assert [(found.place, found.what, found.before, found.after) for found in differences(before, after)] == expected


def test_a_refused_restore_speaks_the_forms_words(client_as, make_project):
    field = {"name": "price", "transformations": [{"name": "multiply", "factor": "much"}]}
    project = make_project({"type": "normalization", "fields": [field]})
    broken = revisions(project).first()
    project.steps.last().delete()
    page = client_as("manager").post(url(Project, "revert", broken.pk), follow=True).text
    assert "Nothing was restored. Step 1: Field price &gt; Multiply &gt; Multiply by: " in page
