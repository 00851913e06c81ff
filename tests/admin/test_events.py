"""Every transition leaves an event, subscribers act on it until they succeed, and stored sentences keep their codes."""

import json
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from imports import columns
from imports.jobs import actions, events, waking
from imports.jobs.models import Event, Job, Reaction, Status
from imports.jobs.transitions import transition
from imports.jobs.worker import runner
from tests.admin.lists import add_list, articles, deliver
from tests.admin.reviewing import Reviewer
from tests.worker import react_here, run_here
from transformations import Refusal
from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question

NUMBERS = {"type": "normalization", "fields": [{"name": "price", "type": "number"}]}


def story(job):
    return [f"{event.status} {event.publication}".strip() for event in job.events.all()]


@pytest.fixture
def subscribe(monkeypatch):
    monkeypatch.setattr(events, "SUBSCRIBERS", {})
    return lambda name, act: events.subscribe(name, when=lambda event: event.is_ending)(act)


def test_a_review_is_told_in_events(make_project, make_job, client_as):
    job = make_job(make_project(NUMBERS), b"sku,price\nA,1\nB,ask\n")
    reviewer = Reviewer(client_as("member"), job)
    reviewer.fix(3, "2")
    reviewer.apply()
    assert story(job) == ["queued", "running", "review", "done"]


def test_a_lists_deliveries_are_told_in_events(organization, make_user):
    master_list = add_list(organization)
    first, overtaken, held = (deliver(master_list, articles(count)) for count in (10, 1, 2))
    actions.accept(held, make_user("manager"))
    assert story(first)[2:] == ["done published"]
    assert story(overtaken)[2:] == ["review held", "cancelled superseded"]
    assert story(held)[2:] == ["review held", "done published"]


def test_a_transition_that_is_refused_or_rolled_back_leaves_no_event(make_project, make_job, subscribe):
    subscribe("any", print)
    job = make_job(make_project(), run=False)
    assert not transition(job, Status.DONE)
    with transaction.atomic():
        assert transition(job, Status.CANCELLED) and Reaction.objects.exists()
        transaction.set_rollback(True)
    assert (story(job), Reaction.objects.count()) == (["queued"], 0)


def test_a_subscriber_that_dies_is_woken_again_and_the_others_are_not(make_project, make_job, subscribe, monkeypatch):
    heard, sent = [], []

    def dies_once(event):
        heard.append("fragile")
        if heard.count("fragile") == 1:
            raise SystemExit

    subscribe("steady", lambda event: heard.append(event.status))
    subscribe("fragile", dies_once)
    make_job(make_project())
    with pytest.raises(SystemExit):
        react_here()
    monkeypatch.setattr(waking, "send", lambda wake_up: sent.append(wake_up) or True)
    Reaction.objects.update(due_at=timezone.now() - timedelta(seconds=1))
    waking.resend_overdue()
    [wake_up] = sent
    events.react(wake_up.argument), events.react(wake_up.argument)
    assert (heard, Reaction.objects.count(), Event.objects.count()) == (["done", "fragile", "fragile"], 0, 3)


def test_an_error_is_stored_as_a_code_and_worded_on_reading(make_project, make_job, monkeypatch):
    job = make_job(make_project({"type": "mapping", "fields": [{"name": "ean"}]}))
    with connection.cursor() as cursor:
        cursor.execute("SELECT error FROM jobs_job")
        assert json.loads(cursor.fetchone()[0])["$message"] == "in_stage"
    monkeypatch.setattr(columns, "gettext", lambda wording: wording.replace("needs column", "braucht Spalte"))
    assert (job.error_code, 'braucht Spalte "ean"' in Job.objects.get().error) == ("missing_column", True)


@pytest.mark.parametrize("text", ["Earlier words.", '{"$message": "but only text', ""])
def test_plain_text_comes_back_as_it_was(make_project, make_job, text):
    make_job(make_project(), run=False)
    Job.objects.update(error=text)
    assert Job.objects.get().error == text


def test_a_failed_job_keeps_its_questions_and_a_retry_its_answers(make_project, make_job, monkeypatch):
    def refuse(attempt):
        refusal = Refusal(Message("list_deleted"))
        refusal.questions = [Question(refusal.message, "totals", [Answer("keep", refusal.message)])]
        refusal.plain_format = {"file_type": "csv"}
        raise refusal

    monkeypatch.setattr(runner, "_convert", refuse)
    job = run_here(make_job(make_project(), run=False, answers=[{"option": "totals", "value": "skip"}]))
    assert (job.report["questions"][0]["id"], job.report["plain_format"]) == ("totals", {"file_type": "csv"})
    Job.objects.update(plan=job.plan | {"answers": [{"option": "headings", "value": "keep"}]})  # as an upgrade does
    again = actions.retry(Job.objects.get(), None)
    assert [(answer["option"], answer["value"]) for answer in again.plan["answers"]] == [("totals", "skip")]
