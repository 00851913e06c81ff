"""A form takes effect once, however often and however closely together it is sent."""

import copy
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from imports.accounts.models import ApiToken, SentForm
from imports.accounts.tokens import redeem
from imports.files.models import InputFormat
from imports.jobs.models import Job
from imports.projects.admin.projects import ProjectAdmin
from imports.projects.models import Project
from tests.admin.pages import OpenPage
from tests.admin.test_history import CLEANING, EXTRACTION, MAPPING, steps, url
from tests.admin.test_wizard import start as start_wizard


def together(*sendings):
    """Each is a page and what is changed on it. All are sent at the same moment."""
    start = Barrier(len(sendings))

    def send(sending):
        page, changes = sending
        client = copy.copy(page.client)
        client.cookies = copy.deepcopy(client.cookies)
        start.wait()
        try:
            return client.post(page.address, page.fields | changes)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(sendings)) as pool:
        return list(pool.map(send, sendings))


def said(response):
    return [str(message) for message in response.wsgi_request._messages]


def test_clicks_at_the_same_moment_store_a_step_once(transactional_db, client_as, make_project):
    project = make_project(MAPPING)
    page = OpenPage(client_as("manager"), url(Project, "change", project.pk)).add_step(CLEANING)
    answers = together(*[(page, {"_continue": 1})] * 4)
    assert steps(project) == [MAPPING, CLEANING]
    assert {answer.url for answer in answers} == {page.address}
    assert [len(said(answer)) for answer in answers] == [1] * 4


def test_of_colleagues_who_save_at_the_same_moment_only_one_succeeds(transactional_db, client_as, make_project):
    project, added = make_project(), [MAPPING, CLEANING, EXTRACTION]
    address = url(Project, "change", project.pk)
    pages = [OpenPage(client_as("manager", name=step["type"]), address).add_step(step) for step in added]
    statuses = [answer.status_code for answer in together(*((page, {}) for page in pages))]
    assert sorted(statuses) == [200, 200, 302]
    assert steps(project) == [added[statuses.index(302)]]


def test_a_token_is_issued_once_and_each_answer_shows_it(transactional_db, client_as):
    page = OpenPage(client_as("admin"), url(ApiToken, "add"))
    answers = [*together(*[(page, {"name": "ERP"})] * 3), page.send(name="ERP")]
    [secret] = {re.search(r"sdm_\w{48}", answer.text)[0] for answer in answers}
    assert redeem(secret) == ApiToken.objects.get()
    assert not SentForm.objects.exists()
    assert secret not in OpenPage(page.client, page.address).send(name="ERP").text


def test_an_upload_is_a_repeat_only_from_the_same_page_and_with_the_same_content(client_as, make_project):
    project, page = make_project(), OpenPage(client_as("member"), url(Job, "add"))

    def upload(page, price):
        return page.send(project=project.pk, file=ContentFile(b"sku,price\n1," + price, "a.csv")).url

    assert upload(page, b"1") == upload(page, b"1") != upload(page, b"2")
    upload(OpenPage(page.client, page.address), b"1")
    assert [job.uploads[0].size for job in Job.objects.all()] == [13] * 3


def test_the_wizard_saves_its_format_and_runs_the_file_once(client_as):
    client = client_as("manager")
    job = start_wizard(client)
    page = OpenPage(client, reverse("admin:wizard", args=[job.pk]))
    first, second = (page.send(proposal=job.pk, action="save_and_run", project="new") for _ in range(2))
    assert first.url == second.url == Job.objects.get(kind="project").get_absolute_url()
    assert InputFormat.objects.count() == 1


def test_a_later_repeat_ends_on_the_same_page_and_says_so(client_as, make_project):
    page = OpenPage(client_as("manager"), url(Project, "duplicate", make_project().pk))
    first = page.send()
    assert said(page.send()) == said(first)
    SentForm.objects.update(at=timezone.now() - timedelta(hours=1))
    again = page.send()
    assert (again.url, Project.objects.count()) == (first.url, 2)
    assert "already sent" in said(again)[-1]


def test_a_form_that_failed_can_be_sent_again(client_as, make_project, monkeypatch):
    project = make_project()
    page = OpenPage(client_as("manager"), url(Project, "change", project.pk)).add_step(MAPPING)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(ProjectAdmin, "response_change", lambda *_: 1 / 0)
        page.send()
    page.send()
    assert steps(project) == [MAPPING]


def test_a_repeat_does_not_wait_for_a_request_that_died(client_as, make_project):
    page = OpenPage(client_as("manager"), url(Project, "duplicate", make_project().pk))
    page.send()
    SentForm.objects.update(led_to="", at=timezone.now() - timedelta(minutes=1))
    repeat = page.send()
    assert (repeat.status_code, Project.objects.count()) == (409, 2)
    assert "Django administration" not in repeat.text
