"""A manager sets up a source and a mailbox in the browser, and files arrive through the real workers."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.e2e.service import Service
from tests.remotes.dovecot import CHECKER, Dovecot, letter
from tests.remotes.servers import HOST, PASSWORD, SftpServer

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def dovecot():
    with Dovecot() as running:
        yield running


@pytest.fixture(scope="module")
def service(demo, dovecot, tmp_path_factory):
    variables = {"SDM_ALLOWED_PRIVATE_HOSTS": HOST, "SDM_SOURCE_SETTLE_SECONDS": "0.5"}
    copy = Service(tmp_path_factory.mktemp("service"), SSL_CERT_FILE=str(dovecot.certificate), **variables)
    shutil.copytree(demo.data_folder, copy.data_folder)
    copy.username, copy.password = demo.username, demo.password
    with copy:
        yield copy


@pytest.fixture
def price_list(settings):
    return (settings.SDM_EXAMPLES_DIR / "suppliers/norfield-january.csv").read_text()


def open_tab(page, name):
    page.goto("/admin/suppliers/supplier/")
    page.get_by_role("link", name="Norfield").first.click()
    page.get_by_label("Pages of this supplier").get_by_role("link", name=name, exact=True).click()


def test_a_source_is_added_mended_and_fetched(page, tmp_path, price_list, service):
    (tmp_path / "prices-1.csv").write_text(price_list + "\n")
    with SftpServer(tmp_path) as server:
        open_tab(page, "Sources")
        page.get_by_role("link", name="Add a source").click()
        page.get_by_label("Address").fill(server.url.replace("//", "//sdm:mistyped@"))
        expect(page.get_by_label("Weekday")).to_be_hidden()
        page.get_by_label("Fetch:").select_option(label="Every week")
        page.get_by_label("Weekday").select_option(label="Friday")
        page.get_by_label("File names").fill("prices-*.csv")
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text("Every Friday at 06:00")).to_be_visible()
        page.get_by_role("button", name="Fetch now").dblclick()
        expect(page.locator(".sdm-callout", has_text="did not accept the credentials")).to_be_visible()

        page.goto("/admin/")
        page.locator("#broken").get_by_role("link").click()
        page.locator("#remotes").get_by_role("link", name="Settings").click()
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_role("link", name="Open the delivery")).to_be_visible()
        page.get_by_role("link", name="Open the delivery").click()
        expect(page.locator("h1 .sdm-status")).to_have_text("Done")
    assert PASSWORD not in service.log and "mistyped" not in service.log


def test_mail_waits_once_and_is_then_delivered_unattended(page, dovecot, price_list):
    user, sender = "prices@nordwerk.example", "sales@norfield-tools.example"
    dovecot.put(user, letter(sender, {"march.csv": price_list + "\n\n", "terms.pdf": "x"}, Subject="March <prices>"))
    open_tab(page, "E-mail")
    page.get_by_role("link", name="Add a mailbox").click()
    page.get_by_label("E-mail address").fill(user)
    page.get_by_label("Server:", exact=True).fill(f"{HOST}:{dovecot.tls_port}")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_label("Server that checks senders").fill(CHECKER)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("1 new message was read.")).to_be_visible()
    mailbox = page.url

    page.goto("/admin/")
    page.get_by_role("link", name="March <prices>").click()
    page.get_by_label("Supplier", exact=True).select_option(
        label=page.locator("option", has_text="Norfield").inner_text()
    )
    page.get_by_label(f"From now on, {sender}").check()
    page.get_by_role("button", name="Deliver").click()
    if page.get_by_label("Deliver it all the same").count():  # after the other test's delivery within the same second
        page.get_by_label("Deliver it all the same").check()
        page.get_by_role("button", name="Deliver").click()
    page.get_by_role("link", name="Open the delivery").click()
    expect(page.locator("h1 .sdm-status")).to_have_text("Done")

    dovecot.put(user, letter(sender, {"april.csv": price_list}, Subject="April"), letter(sender, results=[]))
    page.goto(mailbox)
    page.get_by_role("button", name="Check now").click()
    expect(page.get_by_text("2 new messages were read.")).to_be_visible()
    open_tab(page, "E-mail")
    page.get_by_text("Give the supplier a secret address").click()
    page.get_by_role("button", name="Make one").click()
    page.get_by_text("Add a rule").click()
    expect(page.get_by_role("row", name="April")).to_contain_text("Delivered")
    page.get_by_role("link", name="Prices", exact=True).click()
    expect(page.get_by_text("it may be forged")).to_be_visible()
    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator("#result_list")).to_contain_text("Dismissed")
