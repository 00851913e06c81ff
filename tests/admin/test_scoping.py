"""Nobody reaches another organization, and each role does only what it may."""

import pytest
from django.contrib import admin
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from imports.accounts.models import Role
from imports.accounts.scoped_admin import ScopedMixin
from imports.files.models import InputFormat, OutputFormat
from imports.jobs.models import Job
from imports.projects.models import Project

NO_STEPS = {"steps-TOTAL_FORMS": 0, "steps-INITIAL_FORMS": 0}
MAPPING = {"type": "mapping", "fields": [{"name": "sku"}]}


@pytest.fixture
def secrets(other_organization, make_user, make_project, make_job):
    """One of everything in the other organization, each with "secret" in its name."""
    user = make_user("admin", other_organization, "secret-user")
    project = make_project(MAPPING, organization=other_organization, name="Secret project")
    return {
        "organization": other_organization,
        "user": user,
        "membership": user.memberships.get(),
        "inputformat": InputFormat.objects.create(organization=other_organization, name="Secret in", file_type="csv"),
        "outputformat": OutputFormat.objects.create(organization=other_organization, name="Secret out"),
        "project": project,
        "job": make_job(project, name="secret.csv"),
    }


def url(model, page, *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=args)


def test_every_admin_class_is_scoped():
    for model_admin in admin.site._registry.values():
        assert all(issubclass(kind, ScopedMixin) for kind in [type(model_admin), *model_admin.inlines]), model_admin


@pytest.mark.parametrize("role", Role.values)
def test_no_page_names_another_organizations_rows(client_as, secrets, make_project, role):
    make_project(name="First"), make_project(name="Second")  # a filter is shown only if it has choices
    client = client_as(role)
    for row in secrets.values():
        listings = [url(row, "changelist"), url(row, "add")]
        own_pages = [url(row, page, row.pk) for page in ("change", "history", "delete")]
        for page in listings + own_pages:
            response = client.get(page, follow=True)
            assert "secret" not in response.text.lower(), page
            assert page in listings or response.redirect_chain or response.status_code in (403, 404), page


def test_another_organizations_job_and_format_cannot_be_acted_on(client_as, secrets):
    client, job = client_as("admin"), secrets["job"]
    for page in (["progress"], ["download", "output.csv"], ["upload", job.uploads[0].pk]):
        assert client.get(url(job, page[0], job.pk, *page[1:])).status_code == 404
    for action in ("cancel", "retry", "accept"):
        assert client.post(url(job, action, job.pk)).status_code == 404
    assert client.post(url(InputFormat, "move", secrets["inputformat"].pk, "up")).status_code == 404


def test_another_organizations_upload_is_not_served_through_an_own_job(client_as, secrets, make_project, make_job):
    own = make_job(make_project(), run=False)
    assert client_as("admin").get(url(Job, "upload", own.pk, secrets["job"].uploads[0].pk)).status_code == 404


def test_posted_ids_of_another_organization_are_refused(client_as, secrets, organization, make_project):
    client, project, theirs = client_as("admin"), make_project(), secrets["organization"].pk
    new_project = {"name": "New", "organization": organization.pk, **NO_STEPS}
    for page, fields in [
        (url(Project, "add"), new_project | {"organization": theirs}),
        (url(Project, "add"), new_project | {"output_formats": secrets["outputformat"].pk}),
        (url(InputFormat, "add"), {"name": "New", "organization": theirs, "file_type": "csv"}),
        (url(secrets["membership"], "add"), {"username": "new", "organization": theirs, "role": "admin"}),
        (url(Job, "add"), {"project": secrets["project"].pk}),
        (url(Job, "add"), {"project": project.pk, "input_format": secrets["inputformat"].pk}),
    ]:
        response = client.post(page, fields | {"file": SimpleUploadedFile("a.csv", b"a\n1\n")})
        assert "Select a valid choice" in response.text, fields


def test_a_posted_step_id_of_another_organization_changes_nothing(client_as, secrets, make_project):
    project, step = make_project(MAPPING), secrets["project"].steps.get()
    fields = {"name": "Mine", "steps-TOTAL_FORMS": 1, "steps-INITIAL_FORMS": 1, "steps-0-id": step.pk}
    fields |= {"steps-0-type": "mapping", "steps-0-params": '{"fields": [{"name": "taken"}]}'}
    assert client_as("admin").post(url(Project, "change", project.pk), fields).status_code in (200, 302)
    assert [step.as_json() for step in secrets["project"].steps.all()] == [MAPPING]


def test_a_role_holds_only_in_its_own_organization(client_as, secrets, other_organization):
    client = client_as("admin")
    client.user.memberships.create(organization=other_organization, role="viewer")
    project, job = secrets["project"], secrets["job"]
    assert client.get(url(project, "change", project.pk)).status_code == 200
    assert client.post(url(project, "change", project.pk), {"name": "Taken", **NO_STEPS}).status_code == 403
    assert client.post(url(job, "retry", job.pk)).status_code == 403
    client.post(url(project, "changelist"), {"action": "delete_selected", "_selected_action": project.pk, "post": "y"})
    assert Project.objects.filter(pk=project.pk).exists()
    assert "Secret" not in client.get(url(Project, "add")).text


def test_one_user_cannot_mix_their_two_organizations(
    client_as, secrets, organization, other_organization, make_project
):
    client = client_as("admin")
    client.user.memberships.create(organization=other_organization, role="admin")
    fields = {"name": "New", "organization": organization.pk, "output_formats": secrets["outputformat"].pk, **NO_STEPS}
    assert "belongs to another organization" in client.post(url(Project, "add"), fields).text
    fields = {"project": make_project().pk, "input_format": secrets["inputformat"].pk}
    response = client.post(url(Job, "add"), fields | {"file": SimpleUploadedFile("a.csv", b"a\n1\n")})
    assert "belongs to another organization" in response.text


@pytest.mark.parametrize(
    ("role", "may_add"),
    [
        ("viewer", set()),
        ("member", {"job"}),
        ("manager", {"job", "project", "inputformat", "outputformat"}),
        ("it", {"job", "project", "inputformat", "outputformat"}),
        ("admin", {"job", "project", "inputformat", "outputformat", "membership"}),
    ],
)
def test_what_each_role_may_add(client_as, secrets, role, may_add):
    client = client_as(role)
    assert {name for name, row in secrets.items() if client.get(url(row, "add")).status_code == 200} == may_add
