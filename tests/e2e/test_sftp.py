"""OpenSSH's own client against a real `serve`."""

import html
import json
import os
import re
import signal
import socket

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.admin.lists import articles
from tests.e2e.service import Service, free_port, is_listening, wait_for
from tests.programs import require_program
from tests.sftp.clients import Sender, arrived_bytes

LISTS = "/admin/masterdata/masterdatalist"


def add_sender(session, folder, port, organization):
    """Learns all that it needs from the admin, as its user would."""
    sender = Sender(folder / f"sender-{organization}", port, f"org{organization}")
    page = session.post("/admin/sftp/key/add/", name="ERP", organization=organization, public_key=sender.public_key)
    assert f"sftp -P {port} {sender.target}" in page.text
    known = wait_for(
        lambda: re.search(r">(\[127.0.0.1\]:\d+ [^<]+)", text(session, "/admin/sftp/key/")), "the host key"
    )
    sender.trust(html.unescape(known[1]))
    return sender


def add_list(session):
    session.post(f"{LISTS}/add/", name="Articles", organization=1, list_type="articles")
    configure(session)


def configure(session, hold_percent=20):
    config = json.dumps({"file_name_patterns": ["articles*"]})
    fields = {"name": "Articles", "config": config, "mode": "replace", "key": "article_id1"}
    fields |= {"steps-TOTAL_FORMS": 0, "steps-INITIAL_FORMS": 0}
    assert "Saved." in session.post(f"{LISTS}/1/change/", **fields, hold_percent=hold_percent).text


def text(session, path):
    return session.get(path).decode()


def wait_to_see(session, words, path=f"{LISTS}/1/records/"):
    wait_for(lambda: words in text(session, path), words)


@pytest.mark.browser
def test_deliver_hold_accept_and_roll_back(tmp_path):
    port = free_port()
    with Service(tmp_path, SDM_SFTP_PORT=str(port)) as service, sync_playwright() as playwright:
        session = service.sign_in()
        session.post("/admin/accounts/organization/add/", name="Rival")
        sender, rival = (add_sender(session, tmp_path, port, organization) for organization in (1, 2))
        add_list(session)
        page = playwright.chromium.launch(executable_path=require_program("chromium")).new_page(base_url=service.url)
        page.context.add_cookies([{"name": c.name, "value": c.value, "url": service.url} for c in session.cookies])
        page.on("dialog", lambda dialog: dialog.accept())

        sender.put("articles.csv", articles(100))
        wait_to_see(session, "Version 1 is live, with 100 records")

        sender.put("articles.csv", articles(50))
        wait_to_see(session, "A delivery is held")
        page.goto(f"{LISTS}/1/sftp/")
        expect(page.get_by_text("Version 1 is live, with 100 records")).to_be_visible()
        page.get_by_role("link", name="See what it would change").click()
        page.get_by_role("button", name="Accept and publish").click()
        wait_to_see(session, "Version 2 is live, with 50 records")
        session.post(f"{LISTS}/1/versions/1/restore/")
        wait_to_see(session, "Version 1 is live, with 100 records")

        assert "Permission denied" in rival.attempt("ls", username="org1").stderr
        assert rival.sftp("ls -1", "ls -1 ../..").split() == ["../../export"]
        (private := tmp_path / "private").write_text("not for clients")
        for line in (
            "get articles.csv",
            "get ../org1/export/articles.csv",
            f"get ../..{private}",
            f"ln -s {private} x",
        ):
            assert rival.attempt(line).returncode == 1, line
        assert rival.sftp("ls -1") == ""

        sender.write("articles.csv", articles(2_000_000))
        process = sender.start_slowly("articles.csv")
        wait_for(lambda: arrived_bytes(service.data_folder / "tmp"), "the first bytes")
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        wait_to_see(session, "Broken off, not imported", "/admin/sftp/delivery/")
        assert sender.get("articles.csv") == articles(50).encode()

        sender.put("articles.csv.part", articles(101))
        sender.sftp("rename articles.csv.part articles.csv")
        wait_to_see(session, "Version 3 is live, with 101 records")

        page.goto(f"{LISTS}/1/records/")
        page.get_by_role("button", name="Import from SFTP now").click()
        expect(page.get_by_text("Nothing new to import")).to_be_visible()
        configure(session, hold_percent=30)
        page.get_by_role("button", name="Import from SFTP now").click()
        expect(page.get_by_role("heading", name="Job 4: articles.csv")).to_be_visible()
    assert "Traceback" not in service.log
    assert not is_listening(port)


@pytest.mark.long
def test_a_delivery_survives_a_taken_port_a_lost_broker_and_a_kill(tmp_path, redis):
    taken = socket.create_server(("127.0.0.1", 0))
    port = taken.getsockname()[1]
    service = Service(tmp_path, SDM_SFTP_PORT=str(port), SDM_BROKER_URL=redis.url, SDM_LOST_AFTER_SECONDS="3")
    with taken, service:
        session = service.sign_in()
        wait_to_see(session, "Address already in use", "/admin/sftp/key/")
        taken.close()
        sender = add_sender(session, tmp_path, port, 1)
        add_list(session)
        wait_for(lambda: "is not running" not in text(session, "/admin/sftp/key/"), "the SFTP server")

        redis.stop()
        sender.put("articles.csv", articles(7))
        service.process.kill()
        wait_for(lambda: not is_listening(port), "the SFTP server to die")
    redis.start()
    with service:
        assert sender.get("articles.csv") == articles(7).encode()  # so the host key is the same, too
        wait_to_see(service.sign_in(), "Version 1 is live, with 7 records")


@pytest.mark.browser
def test_half_a_file_waits_for_a_person_and_its_organization_can_be_deleted(tmp_path):
    port = free_port()
    with Service(tmp_path, SDM_SFTP_PORT=str(port)) as service, sync_playwright() as playwright:
        session = service.sign_in()
        sender = add_sender(session, tmp_path, port, 1)
        add_list(session)
        page = playwright.chromium.launch(executable_path=require_program("chromium")).new_page(base_url=service.url)
        page.context.add_cookies([{"name": c.name, "value": c.value, "url": service.url} for c in session.cookies])

        sender.put("articles.csv", articles(50))
        sender.put("articles.csv", articles(50)[:-3])
        wait_to_see(session, "may have been cancelled halfway", f"{LISTS}/1/sftp/")
        page.goto(f"{LISTS}/1/sftp/")
        page.get_by_role("button", name="Import all the same").click()
        wait_to_see(session, "Version 2", f"{LISTS}/1/versions/")

        page.goto("/admin/accounts/organization/1/delete/")
        expect(page.get_by_text("Jobs: 2")).to_be_visible()
        page.get_by_role("button", name="Yes, delete it all").click()
        wait_to_see(session, "0 organizations", "/admin/accounts/organization/")
        assert sender.attempt("ls").returncode != 0
        assert not list(tmp_path.rglob("*.parquet")) + list(tmp_path.rglob("uploads/*/*"))
