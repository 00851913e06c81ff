"""Webhooks, from the API to a real server that checks the signatures with the standard's own library."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone
from standardwebhooks import Webhook as Verifier
from standardwebhooks import WebhookVerificationError

from imports.jobs import events
from imports.jobs.models import Event, EventType
from imports.suppliers.overdue import announce_overdue_suppliers
from imports.webhooks import models
from imports.webhooks.models import Call, Webhook
from tests.admin.suppliers import add_supplier, deliver, prices
from tests.remotes.servers import HOST, Line, Page
from tests.sending.receivers import retry, settle


@pytest.fixture
def hook(api, web):
    web.pages["/hook"] = Page(status=204)
    return api.post("webhooks/", {"url": f"{web.url}/hook", "events": EventType.values}).json()


def heard(web, secret):
    return [Verifier(secret).verify(request.body, dict(request.headers)) for request in web.requests]


def states(api, hook):
    return [(call["state"], call["tries"]) for call in api.get(f"webhooks/{hook['id']}/calls/").json()["results"]]


def test_each_event_arrives_signed(api, web, hook, organization, other_organization):
    supplier = add_supplier(
        organization, "Völta\r\nX: 1", expected_every_days=1, created_at=timezone.now() - timedelta(2)
    )
    announce_overdue_suppliers()
    done, review, failed = (deliver(supplier, text) for text in (prices(A=1), prices(A=9), "other\n1\n"))
    deliver(add_supplier(other_organization), prices(A=1))
    settle()
    bodies = heard(web, hook["secret"])
    assert [(body["type"], body["data"]["id"]) for body in bodies] == [
        ("supplier.overdue", supplier.pk),
        ("version.published", supplier.versions.get(number=1).pk),
        ("job.done", done.pk),
        ("version.published", supplier.versions.get(number=2).pk),
        ("job.review", review.pk),
        ("job.failed", failed.pk),
    ]
    assert (bodies[0]["data"]["name"], set(bodies[0])) == (supplier.name, {"type", "timestamp", "data"})
    assert bodies[-1]["data"].items() <= api.get(f"jobs/{failed.pk}/").json().items()
    assert len({request.headers["webhook-id"] for request in web.requests}) == 6


def test_the_secret_is_answered_once_and_can_be_renewed(api, api_as, web, hook, make_project, make_job):
    path = f"webhooks/{hook['id']}/"
    assert api.put(path, hook | {"events": ["job.done"]}).status_code == 200
    assert "secret" not in api.get(path).json() and hook["secret"] not in str(list(Webhook.objects.values()))
    assert api_as("member").get(path).json()["url"] == ""
    renewed = api.post(f"{path}secret/").json()["secret"]
    make_job(make_project()), settle()
    assert len(heard(web, renewed)) == 1
    with pytest.raises(WebhookVerificationError):
        heard(web, hook["secret"])


@pytest.mark.parametrize(
    "fault", [{"events": []}, {"events": ["job.queued"]}, {"events": "job.done"}, {"url": "ftp://x/"}, {"url": "x"}]
)
def test_bad_settings_are_refused(api, fault):
    response = api.post("webhooks/", {"url": "https://erp.example/", "events": ["job.done"]} | fault)
    assert api.faults(response) == list(fault)


@pytest.mark.parametrize("fault", ["refuse", "hang", "cut", "error", "redirect", "guard"])
def test_a_call_that_fails_is_made_again_with_the_same_id(
    api, web, make_project, make_job, settings, monkeypatch, fault
):
    with Line(web.port) as line:
        hook = api.post("webhooks/", {"url": f"http://{HOST}:{line.port}/hook", "events": ["job.done"]}).json()
        with monkeypatch.context() as broken:
            broken.setattr(models, "SECONDS_FOR_A_CALL", 0.2 if fault == "hang" else 15)
            web.pages["/hook"] = (
                Page(status=307, headers={"Location": "/other"}) if fault == "redirect" else Page(status=500)
            )
            line.fault, line.cut_after = fault if fault in ("refuse", "hang", "cut") else None, 50
            settings.SDM_ALLOWED_PRIVATE_HOSTS = [] if fault == "guard" else [HOST]
            make_job(make_project()), settle()
        assert states(api, hook) == [("waiting", 1)]
        assert line.connections == (0 if fault in ("guard", "refuse") else 1)
        line.fault, web.pages["/hook"], settings.SDM_ALLOWED_PRIVATE_HOSTS = None, Page(), [HOST]
        retry()
    assert states(api, hook) == [("delivered", 2)]
    web.requests[:] = [request for request in web.requests if request.body]
    assert {body["type"] for body in heard(web, hook["secret"])} == {"job.done"}
    assert {request.headers["webhook-id"] for request in web.requests} == {Call.objects.get().message_id}


def test_a_refused_call_backs_off_holds_up_no_other_and_can_be_sent_again(api, web, hook, make_project, make_job):
    project, pauses = make_project(), []
    first, _ = make_job(project), make_job(project)
    web.pages["/hook"] = lambda request: Page(status=400 if json.loads(request.body)["data"]["id"] == first.pk else 200)
    settle()
    assert states(api, hook) == [("delivered", 1), ("waiting", 1)]
    while (call := Call.objects.last()).next_try_at:
        pauses.append(round((call.next_try_at - call.tried_at).total_seconds()))
        retry()
    assert pauses == sorted(pauses) and pauses[0] == 5 and sum(pauses) > 3 * 24 * 3600
    assert states(api, hook)[1] == ("failed", 11) and Webhook.objects.get().broken_since

    web.pages["/hook"] = Page()
    assert api.post(f"webhooks/{hook['id']}/calls/{call.pk}/send/").status_code == 202
    settle()
    assert (states(api, hook)[1], Webhook.objects.get().broken_since) == (("delivered", 12), None)


def test_a_repeated_reaction_makes_one_call_and_a_pause_holds_it(api, web, hook, make_project, make_job):
    make_job(project := make_project())
    for _ in range(2):
        events.SUBSCRIBERS["call_webhooks"].act(Event.objects.get(type="job.done"))
    api.patch(f"webhooks/{hook['id']}/", {"is_paused": True})
    make_job(project), settle()
    assert web.requests == []
    api.patch(f"webhooks/{hook['id']}/", {"is_paused": False})
    settle()
    assert states(api, hook) == [("delivered", 1)]
