"""Deleting an organization, and deleting something while a file is on its way to it."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.db import connection
from django.db.models.signals import post_init

from imports.accounts.models import Organization, User
from imports.deliveries.sftp.folder import Folder
from imports.deliveries.sftp.matching import match_files
from imports.deliveries.sftp.models import Key
from imports.files import storage
from imports.files.models import InputFormat, Upload
from imports.jobs import events, intake
from imports.jobs.attempt import Attempt
from imports.jobs.models import Job
from imports.jobs.worker.runner import work_on
from imports.projects.models import Project
from sdm.organization_deletion import delete_marked_organizations
from tests.admin.lists import add_list, articles, deliver, page_of
from tests.admin.test_retention import AS_NUMBER, stored_files


@pytest.fixture
def fill(make_project, make_job, make_user, tmp_path):
    def run(organization):
        make_user("admin", organization)
        InputFormat.objects.create(organization=organization, name="CSV", file_type="csv")
        project = make_project(AS_NUMBER, organization=organization)
        make_job(project), make_job(project, b"price\nfree\n"), make_job(project, run=False)
        master_list = add_list(organization, config={"file_name_patterns": ["*"]})
        for records in (10, 11, 1):
            deliver(master_list, articles(records))
        folder = Folder(Key.objects.create(organization=organization, name="ERP"))
        (tmp_path / "draft").write_text(articles(12))
        folder.finish(folder.begin("a.csv"), tmp_path / "draft")
        match_files(organization.pk)

    return run


@pytest.fixture
def root(client, db):
    client.force_login(User.objects.create_superuser("root"), backend="django.contrib.auth.backends.ModelBackend")
    return client


def page(organization):
    return f"/admin/accounts/organization/{organization.pk}/delete/"


def everything(settings):
    owned = [model for model in apps.get_models() if hasattr(model, "organization_path") and model is not User]
    return {model: set(model.objects.values_list("pk")) for model in owned}, stored_files(settings)


def finish_deleting():
    while delete_marked_organizations():
        pass


def test_an_organization_goes_with_all_that_it_has_wherever_the_scheduler_is_killed(
    fill, root, other_organization, settings, monkeypatch
):
    fill(other_organization)
    before, doomed = everything(settings), Organization.objects.create(name="Doomed")
    fill(doomed)
    assert "is being deleted" in root.post(page(doomed), {"post": "yes"}, follow=True).text
    assert not doomed.membership_set.exists() and not doomed.key_set.exists()

    delete = storage.default_storage.delete

    def delete_and_die(name):
        was_file = (settings.MEDIA_ROOT / name).is_file()
        delete(name)
        if was_file:
            raise SystemExit

    monkeypatch.setattr(storage.default_storage, "delete", delete_and_die)
    for deaths in count():  # noqa: B007
        with suppress(SystemExit):
            finish_deleting()
            break
    assert deaths > 10 and everything(settings) == before


def test_the_page_gives_counts_and_loads_no_job(fill, root, organization, client_as):
    fill(organization)
    loaded = []

    def note(instance, **kwargs):
        loaded.append(instance)

    post_init.connect(note, Job)
    chosen = {"action": "delete_selected", "_selected_action": organization.pk}
    for response in (root.get(page(organization)), root.post("/admin/accounts/organization/", chosen)):
        assert "Jobs: 7" in response.text and "Lists: 1" in response.text
    assert loaded == []
    assert client_as("admin", name="own").post(page(organization), {"post": "yes"}).status_code == 403


def test_a_running_job_is_stopped_and_leaves_no_file(make_project, make_job, organization, settings):
    project = make_project()
    attempt = Attempt.claim(make_job(project, run=False).pk, "attempt")
    organization.begin_deleting()
    with pytest.raises(ValidationError, match="organization has been deleted"):
        make_job(project)
    finish_deleting()
    assert not attempt.beat(("", 0)) and Job.objects.get().status == "cancelled"
    work_on(attempt), attempt.clear_up()
    finish_deleting()
    assert (Organization.objects.count(), stored_files(settings)) == (0, set())


@pytest.mark.parametrize("target", ["project", "list"])
def test_an_upload_whose_target_is_deleted_meanwhile_is_refused(
    transactional_db, make_project, organization, client_as, monkeypatch, settings, target
):
    row = make_project() if target == "project" else add_list(organization)
    address = "/admin/jobs/job/add/" if target == "project" else page_of(row, "upload")
    posted, as_uploads = {"project": row.pk, "file": ContentFile(articles(1), "a.csv")}, intake.as_uploads
    monkeypatch.setattr(intake, "as_uploads", lambda *given: (row.delete(), as_uploads(*given))[1])
    assert "has just been deleted" in client_as("member").post(address, posted).text
    assert (Job.objects.count(), Upload.objects.count(), stored_files(settings)) == (0, 0, set())


def test_any_other_row_that_vanishes_is_a_conflict(transactional_db, make_project, client_as, monkeypatch):
    project = make_project()
    monkeypatch.setattr(events, "record", lambda job, *_: Job.objects.update(retry_of=job.pk + 1))
    posted = {"project": project.pk, "file": ContentFile(articles(1), "a.csv")}
    assert client_as("member").post("/admin/jobs/job/add/", posted).status_code == 409


def test_uploads_and_a_deletion_at_the_same_time(transactional_db, make_project, make_job):
    def upload_until_refused(project):
        try:
            with pytest.raises(ValidationError):
                for _ in range(2000):
                    make_job(project, run=False)
        finally:
            connection.close()

    with ThreadPoolExecutor(3) as pool:
        for number in range(4):
            project = make_project(name=str(number))
            uploads = [pool.submit(upload_until_refused, project) for _ in range(3)]
            while not project.jobs.exists():
                pass
            Project.objects.get(pk=project.pk).delete()
            for upload in uploads:
                upload.result()
    assert Job.objects.exists() and not Job.objects.exclude(project=None).exists()
