"""Mailboxes on a real Dovecot."""

from uuid import uuid4

import pytest

from imports.deliveries.mail import reading
from imports.deliveries.mail.models import IncomingMail, Mailbox
from imports.remotes.credentials import Credentials
from tests.admin.suppliers import live, prices
from tests.remotes.dovecot import CHECKER, Dovecot, letter
from tests.remotes.fetching import delivered, fetch
from tests.remotes.servers import HOST, PASSWORD, Line
from tests.worker import run_here


@pytest.fixture(scope="module")
def dovecot():
    with Dovecot() as running:
        yield running


@pytest.fixture
def user(dovecot, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(dovecot.certificate))
    return uuid4().hex


@pytest.fixture
def add_mailbox(dovecot, user, organization):
    def add(url=f"imaps://{HOST}:{dovecot.tls_port}", password=PASSWORD):
        mailbox = Mailbox(organization=organization, email="prices@nordwerk.example", checked_by=CHECKER)
        mailbox.set_address(url, Credentials(user, password))
        mailbox.take_from = "2020-01-01"
        mailbox.save()
        return mailbox

    return add


def letters(*amounts):
    return [letter(files={"Größen.csv": prices(A=amount)}, Date="1 Jan 2026 10:00 +0100") for amount in amounts]


def test_each_message_is_taken_once_whatever_its_number(dovecot, user, add_mailbox, supplier):
    first, second, third = letters(10, 10.5, 11)
    dovecot.put(user, first, second, folder="Lists")
    mailbox = add_mailbox(f"imap://{HOST}:{dovecot.port}/Lists")
    assert [fetch(mailbox), fetch(mailbox, 2), mailbox.log.count()] == ["mail_read", "mail_read.nothing", 2]
    with dovecot.client(user) as client:
        assert b"UNSEEN 2" in client.status("Lists", "(UNSEEN)")[1][0]
        client.delete("Lists")
    dovecot.put(user, third, second, first, folder="Lists")  # a new UIDVALIDITY, with the new message as number 1
    fetch(mailbox)
    mailbox.delete()
    fetch(add_mailbox(f"imap://{HOST}:{dovecot.port}/Lists"))
    assert delivered(supplier) == [("Größen.csv", prices(A=amount)) for amount in (10, 10.5, 11)]
    assert {run_here(job).channel for job in supplier.jobs.order_by("pk")} == {"mail"}
    assert live(supplier) == {"A": "11"}


@pytest.mark.parametrize("step", ["deliver", "take"])
def test_an_end_at_any_point_neither_loses_nor_repeats_a_message(dovecot, user, add_mailbox, supplier, step):
    dovecot.put(user, *letters(1, 2))
    mailbox, real = add_mailbox(), getattr(reading, step)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(reading, step, lambda *args: [real(*args), exit()])
        fetch(mailbox)
    fetch(mailbox)
    assert [content for _name, content in delivered(supplier)] == [prices(A=1), prices(A=2)]


@pytest.mark.parametrize(
    ("fault", "key"), [("refuse", "remote_unreachable"), ("hang", "remote_timeout.silent"), ("cut", "remote_cut_off")]
)
def test_a_bad_line_takes_no_half_message(dovecot, user, add_mailbox, supplier, settings, fault, key):
    dovecot.put(user, letter(files={"a.csv": (content := "A,1\n" * 50_000)}))
    with Line(dovecot.tls_port) as line:
        mailbox = add_mailbox(f"imaps://{HOST}:{line.port}")
        line.fault, line.cut_after, settings.SDM_REMOTE_SILENCE_SECONDS = fault, 100_000, 0.4 if fault == "hang" else 10
        assert (fetch(mailbox), IncomingMail.objects.count()) == (key, 0)
        line.fault, settings.SDM_REMOTE_SILENCE_SECONDS = None, 10
        assert (fetch(mailbox), delivered(supplier)) == ("mail_read", [("a.csv", content)])


def test_a_huge_message_waits_and_holds_up_no_other(dovecot, user, add_mailbox, supplier, settings):
    settings.SDM_MAX_MAIL_BYTES = 5000
    dovecot.put(user, letter(files={"huge.csv": "x" * 5000}), letter())
    fetch(add_mailbox())
    assert (IncomingMail.objects.last().reason.key, len(delivered(supplier))) == ("mail_waits.too_large", 1)


def test_wrong_settings_have_their_messages(dovecot, add_mailbox, settings, monkeypatch):
    assert fetch(add_mailbox(password="wrong")) == "remote_login"
    assert fetch(add_mailbox(f"imaps://{HOST}:{dovecot.tls_port}/Nowhere")) == "remote_file.missing"
    assert fetch(add_mailbox(f"imaps://{HOST}:{dovecot.port}")) == "remote_tls"
    monkeypatch.delenv("SSL_CERT_FILE")
    assert fetch(add_mailbox(f"imap://{HOST}:{dovecot.port}")) == "remote_tls.certificate"
    settings.SDM_ALLOWED_PRIVATE_HOSTS = []
    assert fetch(add_mailbox()) == "remote_refused"
