"""A manager connects the ERP in the browser, with real workers and real servers."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect
from standardwebhooks import Webhook

from tests.admin.suppliers import prices
from tests.e2e.api import Api, new_token
from tests.e2e.service import Service, wait_for
from tests.remotes.servers import HOST, PASSWORD, HttpServer, Page, SftpServer


@pytest.fixture(scope="module")
def service(demo, tmp_path_factory):
    copy = Service(tmp_path_factory.mktemp("sending"), SDM_ALLOWED_PRIVATE_HOSTS=HOST, SDM_PUSH_QUIET_SECONDS="0")
    shutil.copytree(demo.data_folder, copy.data_folder)
    copy.username, copy.password = demo.username, demo.password
    with copy:
        yield copy


@pytest.fixture(scope="module")
def deliver(service):
    api = Api(service.url, new_token(service, "Nordwerk"))
    supplier = api.add("suppliers/", name="Volta", project=api.add("projects/", name="Range", key=["sku"]))
    return lambda **by_sku: api.finished(api.upload("jobs/", prices(**by_sku).encode(), supplier=supplier))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).dblclick()


def test_a_destination_is_set_up_mended_and_kept_current(page, deliver, tmp_path):
    deliver(A=1, B=2)
    with ThreadPoolExecutor() as thread:  # this one's event loop is the browser's
        server = thread.submit(SftpServer, tmp_path).result()
    with server as ssh:
        page.goto("/admin/destinations/destination/")
        page.get_by_role("link", name="Add the first one.").click()
        page.get_by_label("Name:", exact=True).fill("ERP")
        page.locator("#id_organization").select_option(label="Nordwerk")
        page.locator("#id_project").select_option(label="Range")
        page.get_by_label("Only the changes").check()
        page.get_by_label("Address").fill(ssh.url)
        expect(page.get_by_label("Host key")).to_be_visible()
        expect(page.get_by_label("S3 region")).to_be_hidden()
        page.get_by_label("User name").fill("sdm")
        page.get_by_label("Password").fill("mistyped")
        press(page, "Save")
        expect(page.locator(".sdm-callout")).to_contain_text("did not accept the credentials")

        page.get_by_role("link", name="Settings", exact=True).click()
        page.get_by_label("Password").fill(PASSWORD)
        press(page, "Save")
        expect(page.locator("#page")).to_contain_text('Sent "articles-00000001.csv". Rows: 2.')
        deliver(A=1, B=3)
        wait_for((tmp_path / "articles-00000002.csv").exists, "the changes")
        press(page, "Send everything again")
        expect(page.locator("#page")).to_contain_text('Sent "articles-00000003.csv". Rows: 2.')
    assert [file.read_text().splitlines()[1:] for file in sorted(tmp_path.iterdir())] == [
        ["Volta,A,1,new", "Volta,B,2,new"],
        ["Volta,B,3,update"],
        ["Volta,A,1,new", "Volta,B,3,new"],
    ]
    page.goto("/admin/destinations/destination/")
    expect(page.locator("#result_list tbody tr")).to_have_count(1)


def test_a_webhook_shows_its_secret_once_and_sends_again(page, deliver):
    with HttpServer() as web:
        web.pages["/"] = Page()
        page.goto("/admin/webhooks/webhook/add/")
        page.locator("#id_organization").select_option(label="Nordwerk")
        page.get_by_label("Address").fill(web.url)
        page.get_by_label("job.done").check()
        press(page, "Save")
        secret = page.get_by_label("The secret").input_value()
        job = deliver(A=5, B=5)
        wait_for(lambda: web.requests, "the call")
        page.reload()
        assert secret not in page.content()
        press(page, "Send again")
        expect(page.locator("#page td.sdm-number")).to_have_text("2")
    first, second = (Webhook(secret).verify(call.body, dict(call.headers)) for call in web.requests)
    assert first == second and first["data"]["id"] == job["id"]
