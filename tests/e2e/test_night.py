"""A night with nobody there, set up through the API. Then everything is deleted with all that hangs on it."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller
from playwright.sync_api import expect
from standardwebhooks import Webhook

from tests.admin.suppliers import prices
from tests.e2e.api import Api, new_token
from tests.e2e.service import Service, free_port, wait_for
from tests.remotes.dovecot import Dovecot, letter
from tests.remotes.servers import HOST, PASSWORD, HttpServer, Page, SftpServer
from tests.remotes.test_notifications import Postbox

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    erp = tmp_path_factory.mktemp("erp")
    with ExitStack() as stack, ThreadPoolExecutor() as thread:  # this one's event loop is the browser's
        (smtp := Controller(postbox := Postbox(), HOST, free_port(), server_hostname="localhost")).start()
        stack.callback(smtp.stop)
        web, imap, ssh = map(stack.enter_context, (HttpServer(), Dovecot(), thread.submit(SftpServer, erp).result()))
        yield SimpleNamespace(erp=erp, smtp=smtp, mails=postbox.received, web=web, imap=imap, ssh=ssh)


@pytest.fixture(scope="module")
def service(world, tmp_path_factory):
    with Service(
        tmp_path_factory.mktemp("night"),
        SDM_ALLOWED_PRIVATE_HOSTS=HOST,
        SDM_PUSH_QUIET_SECONDS="0",
        SDM_EMAIL_URL=f"smtp://{HOST}:{world.smtp.port}",
        SDM_EMAIL_FROM="sdm@nordwerk.example",
        SDM_PUBLIC_URL="https://sdm.nordwerk.example",
        SSL_CERT_FILE=str(world.imap.certificate),
    ) as running:
        yield running


def query(service, sql):
    with closing(sqlite3.connect(service.data_folder / "sdm.sqlite3", timeout=30)) as database, database:
        return database.execute(sql).fetchall()


def test_a_night_and_the_deletion_of_everything(page, service, world):
    api, web = Api(service.url, new_token(service, "Nordwerk")), world.web
    query(service, "UPDATE accounts_user SET email = username || '@nordwerk.example'")
    web.pages |= {"/hook": Page(), "/list": Page(), "/locked.csv": Page(status=401)}
    web.pages["/a.csv"] = Page(prices(A=1, B=2).encode())
    events = ["job.done", "job.review", "job.failed", "version.published", "supplier.overdue"]
    secret = api.post("webhooks/", json={"url": f"{web.url}/hook", "events": events}).json()["secret"]
    project = api.add("projects/", name="Range", key=["sku"])
    colours = api.add("lists/", name="Colours", list_type="custom", key=["code"])
    login = {"username": "sdm", "password": PASSWORD}
    api.add("destinations/", name="ERP", project=project, content="changes", url=f"{world.ssh.url}/~/", **login)
    api.add("destinations/", name="Shop", list=colours, url=f"{web.url}/list")
    api.finished(api.upload(f"lists/{colours}/imports/", b"code,name\nr,red\n"))
    volta, ohm = (api.add("suppliers/", name=n, project=project, email=f"a@{n}.example") for n in ("Volta", "Ohm"))
    assert api.post(f"suppliers/{volta}/links/").json().keys() >= {"id", "url"}
    source = api.add("sources/", supplier=volta, url=f"{web.url}/a.csv", schedule="0 6 * * *")
    locked = api.add("sources/", supplier=ohm, url=f"{web.url}/locked.csv", schedule="* * * * *", **login)
    world.imap.put("prices@nordwerk.example", letter("a@volta.example"))
    page.goto("/admin/mail/mailbox/add/")
    page.locator("#id_organization").select_option(label="Nordwerk")
    page.get_by_label("E-mail address").fill("prices@nordwerk.example")
    page.get_by_label("Server:", exact=True).fill(f"{HOST}:{world.imap.tls_port}")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Save").click()

    def pushed(number):
        wait_for((file := world.erp / f"articles-{number:08}.csv").exists, f"file {number}")
        return file.read_text().splitlines()[1:]

    assert api.post(f"sources/{source}/fetch/").status_code == 202
    assert pushed(1) == ["Volta,A,1,new", "Volta,B,2,new"]
    web.pages["/a.csv"] = Page(prices(A=1, B=2.1).encode())
    api.post(f"sources/{source}/fetch/")
    assert pushed(2) == ["Volta,B,2.1,update"]
    wait_for(lambda: len(world.mails) == 2, "two e-mails")  # the second source is fetched by its schedule
    subjects = [f"Not working: source Ohm: {HOST}", "Volta: a message with files waits for you"]
    assert sorted(mail["Subject"] for mail in world.mails) == subjects
    assert api.get(f"sources/{locked}/").json()["broken_since"]
    page.goto("/admin/")
    expect(page.locator("#broken")).to_contain_text("Ohm")

    api.delete(f"suppliers/{volta}/")
    assert [line.split(",")[1::2] for line in pushed(3)] == [["A", "delete"], ["B", "delete"]]

    def heard():
        calls = (Webhook(secret).verify(each.body, dict(each.headers)) for each in web.requests if each.path == "/hook")
        return sorted(call["data"].get("cause", call["type"]) for call in calls)

    wait_for(lambda: len(heard()) == 7, "seven calls")
    assert heard() == ["deletion", *["delivery"] * 3, *["job.done"] * 3]
    api.delete(f"lists/{colours}/")
    spare = api.add("projects/", name="Spare")
    api.add("destinations/", name="Spare", project=spare, url=f"{web.url}/missing")
    api.finished(api.upload("jobs/", b"a,b\n1,2\n", project=spare))
    api.delete(f"projects/{spare}/")
    assert [each["name"] for each in api.get("destinations/").json()["results"]] == ["ERP"]

    api.finished(api.upload("jobs/", prices(C=3).encode(), supplier=ohm))
    [(organization,)] = query(service, "SELECT id FROM accounts_organization WHERE name = 'Nordwerk'")
    page.goto(f"/admin/accounts/organization/{organization}/delete/")
    page.locator("#content [type=submit]").click()
    wait_for(lambda: not query(service, f"SELECT 1 FROM accounts_organization WHERE id = {organization}"), "the end")
    stored = (path for path in service.data_folder.glob("*/**/*") if path.is_file())
    assert [path for path in stored if {"uploads", "destinations", "jobs"} & set(path.parts)] == []
    assert "Traceback" not in service.log and PASSWORD not in service.log
