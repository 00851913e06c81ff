"""Fixtures for every test that uses the database: two organizations, their people, projects and jobs."""

import signal
from contextlib import nullcontext

import pytest
from django.core.files.base import ContentFile
from django.test import Client

from imports.accounts.models import Membership, Organization, User
from imports.jobs import waking, workbook_downloads
from imports.jobs.intake import submit
from imports.projects.models import Project
from imports.projects.runs import ProjectRun
from tests.engine.batches import in_batches_of
from tests.worker import run_here, write_workbooks_here

# A shell's background job ignores Ctrl-C, and the programs that tests stop in that way would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def organization(db):
    return Organization.objects.create(name="Nordwerk")


@pytest.fixture
def other_organization(db):
    return Organization.objects.create(name="Secret Rival")


@pytest.fixture
def make_user(organization):
    def make(role, organization=organization, name=None):
        user = User.objects.create_user(name or f"{role}-{organization.pk}", password="correct horse")
        Membership.objects.create(user=user, organization=organization, role=role)
        return user

    return make


@pytest.fixture
def client_as(make_user):
    """`client_as("manager")` is a client signed in with that role; its user is `client.user`."""

    def sign_in(*args, **kwargs):
        client = Client()
        client.user = make_user(*args, **kwargs)
        client.force_login(client.user, backend="django.contrib.auth.backends.ModelBackend")
        return client

    return sign_in


@pytest.fixture(autouse=True)
def _own_storage(request, settings, tmp_path_factory):
    """Ids repeat from test to test, and so would the paths of stored files."""
    if {"db", "transactional_db"} & set(request.fixturenames):
        settings.MEDIA_ROOT = tmp_path_factory.mktemp("files")


@pytest.fixture(autouse=True)
def _no_worker(monkeypatch):
    """No worker empties the broker of the tests' own process, or writes a workbook while a download waits."""
    monkeypatch.setattr(waking, "backlog", lambda queue: 0)
    monkeypatch.setattr(workbook_downloads, "sleep", write_workbooks_here)


@pytest.fixture
def make_project(organization):
    """`make_project(step, ...)` takes steps as they stand in a plan."""

    def make(*steps, organization=organization, name="Catalogue"):
        project = Project.objects.create(organization=organization, name=name)
        for position, step in enumerate(steps):
            params = {key: value for key, value in step.items() if key != "type"}
            project.steps.create(position=position, type=step["type"], params=params)
        return project

    return make


@pytest.fixture
def make_job():
    """Submits a file, and unless `run` is false runs the job here as a worker would."""

    def make(project, content=b"sku,price\n007,1.50\n", name="prices.csv", run=True, **request):
        job = submit(ProjectRun(project=project.pk, **request), [ContentFile(content, name)], project.organization)
        return run_here(job) if run else job

    return make


def pytest_make_parametrize_id(val, argname):
    """An archive's bytes hold the time, and parallel workers must agree on each test's name."""
    return argname if isinstance(val, bytes) else None


def pytest_addoption(parser):
    parser.addoption("--tiny-batches", action="store_true", help="treat every table as a large one")


@pytest.fixture(autouse=True)
def _tiny_batches(request):
    with in_batches_of(3) if request.config.getoption("--tiny-batches") else nullcontext():
        yield
