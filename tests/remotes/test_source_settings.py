"""A source's form and API, and what they do with credentials."""

import random
from base64 import b64encode
from datetime import time

import pytest
from django.core import serializers

from imports.accounts.models import ApiToken
from imports.accounts.tokens import issue
from imports.deliveries.sources import schedules
from imports.deliveries.sources.models import Source
from tests.admin.walking import all_rows
from tests.remotes.fetching import add_source, fetch
from tests.remotes.servers import PASSWORD, Page, work_here

ADD = "/admin/sources/source/add/"


@pytest.fixture
def manager(client_as):
    return client_as("manager")


def change(client, source, **fields):
    form = {"url": source.url, "repeat": "hourly", "initial-host_key": "", **fields}
    response = client.post(f"/admin/sources/source/{source.pk}/change/", form)
    source.refresh_from_db()
    return response.context["adminform"].form.errors if response.status_code == 200 else None


def test_secrets_in_an_address_are_used_but_never_shown_or_stored_plain(manager, supplier, web, caplog):
    url = web.url.replace("//", "//hush-user:hush%40word@") + "/a.csv?format=csv&key=hush-key&hush-bare"
    form = {"supplier": supplier.pk, "url": url, "repeat": "weekly", "weekday": 0}
    refused = manager.post(ADD, form | {"password": "hush-typed"})
    assert refused.context["adminform"].form.errors.keys() == {"at", "url", "password"}
    saved = manager.post(ADD, form | {"at": "06:30"}, follow=True)
    source = Source.objects.get()
    assert (source.url, source.schedule) == (f"{web.url}/a.csv?format=***&key=***&***", "30 6 * * 0")
    assert (change(manager, source), fetch(source)) == (None, "remote_status.missing")
    assert web.requests[0].path == "/a.csv?format=csv&key=hush-key&hush-bare"
    assert web.requests[0].headers["Authorization"] == "Basic " + b64encode(b"hush-user:hush@word").decode()
    pages = [manager.get(f"/admin/sources/source/{page}").text for page in ("", f"{source.pk}/change/")]
    dump = serializers.serialize("json", [source])
    assert "hush" not in str([refused.text, saved.text, pages, list(all_rows()), caplog.text, source.address()])
    assert source.credentials not in dump + str(pages)


@pytest.mark.parametrize(
    "url",
    [
        "sdm:hush@x.example",
        "ftp://sdm:hush/x@x.example",
        "ftp://sdm:1#hush@x.example",
        "ftp://x.example/%0d%0aDELE",
        "//[",
    ],
)
def test_a_bad_address_is_refused_without_its_password_coming_back(manager, supplier, url):
    response = manager.post(ADD, {"supplier": supplier.pk, "url": url, "repeat": "hourly"})
    assert "url" in response.context["adminform"].form.errors
    assert "hush" not in response.text


def test_a_changed_address_needs_its_credentials_again(manager, supplier):
    source = add_source(supplier, "sftp://a.example/in/", host_key="SHA256:" + "a" * 43)
    assert change(manager, source, password="new") is None
    assert (source.address().credentials.username, source.address().credentials.password) == ("sdm", "new")
    assert source.host_key  # the page was from before it was pinned
    assert change(manager, source, url="sftp://b.example/in/").keys() == {"url"}
    assert change(manager, source, url="sftp://b.example/in/", forget_credentials="on") is None
    assert (source.credentials, source.host_key) == ("", "")


def test_a_lost_secret_key_is_named_and_can_be_got_over(client_as, supplier, web, settings):
    web.pages["/"], source = Page(b"a"), add_source(supplier, web.url)
    settings.SECRET_KEY = "another"
    assert (fetch(source), web.requests) == ("remote_credentials_lost", [])
    manager = client_as("manager")
    assert "secret key" in change(manager, source)["url"][0]
    assert change(manager, source, username="sdm", password=PASSWORD) is None
    work_here()
    assert source.log.first().message.key == "fetched"


def test_every_usual_schedule_comes_back_as_it_was_chosen():
    chance = random.Random(1)
    for repeat in list(schedules.USUAL) * 10:
        at = time(chance.randrange(24), chance.randrange(60))
        chosen = {"repeat": repeat, "at": at, "weekday": chance.randrange(7), "day": chance.randint(1, 28)}
        found = schedules.as_choices(schedules.from_choices(**chosen))
        assert found.items() <= chosen.items()
    assert schedules.in_words("5 6 * * 0") == "Every Sunday at 06:05"
    assert schedules.next_time("5 6 * * 0").strftime("%A %H:%M") == "Sunday 06:05"


def test_the_api_adds_fetches_and_shows_the_log(client, make_user, supplier, web):
    token = ApiToken(user=make_user("manager"), organization=supplier.organization, name="ERP")
    client.defaults["HTTP_AUTHORIZATION"], web.pages["/a.csv"] = f"Token {issue(token)}", Page(b"sku,price\nA,1\n")
    body = {"supplier": supplier.pk, "url": f"{web.url}/a.csv?key=hush", "schedule": "0 6 * * *", "token": "hush"}
    for bad in ({"schedule": "0 6 30 2 *"}, {"schedule": "* * * * * *"}, {"pattern": "*"}, {"host_key": "x"}):
        refused = client.post("/api/v1/sources/", body | bad, "application/json")
        assert [error["path"] for error in refused.json()["errors"]] == list(bad)
    added = client.post("/api/v1/sources/", body, "application/json")
    address = f"/api/v1/sources/{added.json()['id']}/"
    assert "hush" not in added.text
    assert client.put(address, added.json(), "application/json").json() == added.json()
    assert client.post(f"{address}fetch/").status_code == 202
    work_here()
    assert (web.requests[0].path, web.requests[0].headers["Authorization"]) == ("/a.csv?key=hush", "Bearer hush")
    [entry] = client.get(f"{address}log/").json()["results"]
    assert (entry["code"], entry["job"]) == ("fetched", supplier.jobs.get().pk)
