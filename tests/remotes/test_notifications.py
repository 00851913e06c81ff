"""E-mails through a real mail server, and in the admin when there is none."""

import email
import email.policy
import io
import re
import socket
from datetime import timedelta

import openpyxl
import pytest
from aiosmtpd.controller import Controller
from django.test import Client
from django.utils import timezone

from imports.accounts.models import User
from imports.deliveries.mail.contents import contents_of
from imports.deliveries.mail.models import Mailbox
from imports.deliveries.mail.reading import take
from imports.notifications.models import Mail, Notice
from imports.notifications.owners import send_digests
from imports.notifications.writing import send_soon
from imports.remotes.imap import Letter
from imports.suppliers.models import Supplier
from imports.suppliers.overdue import announce_overdue_suppliers
from tests.admin.suppliers import add_supplier, deliver, prices
from tests.remotes.dovecot import letter
from tests.remotes.servers import HOST, Line, work_here
from tests.worker import react_here

PASSWORD = "plum-orchard-42"
MAILS = "/admin/notifications/mail/"


class Postbox:
    def __init__(self):
        self.received = []

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return {"gone": "550 No such user", "full": "452 Later"}.get(address.partition("@")[0], "250 OK")

    async def handle_DATA(self, server, session, envelope):
        self.received.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def collect(self):
        react_here()
        work_here()
        received, self.received = self.received, []
        return received


@pytest.fixture
def postbox(settings):
    with socket.create_server((HOST, 0)) as free:
        port = free.getsockname()[1]
    (server := Controller(postbox := Postbox(), HOST, port, server_hostname="localhost")).start()
    with Line(port) as postbox.line:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT, settings.EMAIL_TIMEOUT = HOST, postbox.line.port, 5
        settings.SDM_HAS_MAIL_SERVER, settings.SDM_PUBLIC_URL = True, "https://sdm.example.com"
        yield postbox
    server.stop()


@pytest.fixture
def owner(make_user):
    user = make_user("member")
    user.email = "owner@example.com"
    user.save()
    return user


@pytest.fixture
def supplier(organization, owner):
    return add_supplier(organization, owner=owner, email="sales@example.org", expected_every_days=7)


def text_of(mail):
    return mail.get_body().get_content()


def link_in(mail):
    return re.findall(r"https://sdm.example.com(/\S+)", text_of(mail))[0]


def make_overdue():
    Supplier.objects.update(created_at=timezone.now() - timedelta(days=8))
    announce_overdue_suppliers()


def test_the_owner_hears_once_of_each_thing_that_needs_them(postbox, supplier):
    make_overdue()
    assert [mail["Subject"] for mail in postbox.collect()] == ["Volta is overdue"]
    deliver(supplier, prices(A=1, B=2))
    assert postbox.collect() == []
    failed, waiting = deliver(supplier, "other,columns\n1,2\n"), deliver(supplier, prices(A=5, B="x"))
    waiting.events.last().reactions.create(subscriber="mail_about_delivery")  # as after a kill
    first, second = postbox.collect()
    assert (first["To"], first["Subject"]) == ("owner@example.com", "Volta: prices.csv failed")
    assert failed.error in text_of(first) and link_in(first) == failed.get_absolute_url()
    assert "1 row was rejected. 1 change waits" in text_of(second)


def test_the_owner_hears_of_files_that_wait_in_the_mailbox(postbox, supplier, make_user):
    User.objects.filter(pk=make_user("admin").pk).update(email="admin@example.com")
    mailbox = Mailbox.objects.create(organization=supplier.organization, email="prices@nordwerk.example")
    without_file = letter(supplier.email, {"logo.png": "x"})
    for message in (letter(supplier.email), without_file, letter("a@example.net"), letter("b@example.net")):
        take(mailbox, contents_of(Letter(bytes(message), timezone.now(), False)))
    first, second = postbox.collect()
    assert (first["To"], first["Subject"]) == ("owner@example.com", "Volta: a message with files waits for you")
    assert link_in(first) == supplier.mails.last().get_absolute_url()
    assert second["To"] == "admin@example.com"


def test_the_supplier_does_not_hear_what_a_colleague_called_its_file(postbox, supplier):
    Supplier.objects.update(gets_rejected_rows=True)
    deliver(supplier, prices(A=1, B="x"), name="too dear.csv")
    (mail,) = (each for each in postbox.collect() if each["To"] == supplier.email)
    assert "dear" not in mail["Subject"] + text_of(mail)


def test_users_text_stays_text(postbox, supplier):
    Supplier.objects.update(name="Müller\r\nBcc: thief@example.net\r\n\r\n<b>{file}")
    make_overdue()
    (mail,) = postbox.collect()
    assert mail["Subject"].strip() == "Müller Bcc: thief@example.net <b>{file} is overdue"
    assert mail["Bcc"] is None and mail.get_content_type() == "text/plain"


def test_a_digest_gathers_a_day(postbox, supplier, owner):
    User.objects.update(notices="daily")
    make_overdue()
    react_here()
    deliver(supplier, "other\n1\n")
    react_here()
    send_digests()
    assert postbox.collect() == []
    Notice.objects.update(created_at=timezone.now() - timedelta(days=1))
    send_digests()
    send_digests()
    (mail,) = postbox.collect()
    assert mail["Subject"] == "Nordwerk: 2 notices from SDM"
    assert "Volta is overdue" in text_of(mail) and "prices.csv failed" in text_of(mail)


def test_without_an_owner_in_the_organization_the_admins_hear(postbox, supplier, owner, make_user, other_organization):
    User.objects.filter(pk=make_user("admin").pk).update(email="admin@example.com")
    owner.memberships.update(organization=other_organization, role="admin")
    make_overdue()
    assert [mail["To"] for mail in postbox.collect()] == ["admin@example.com"]


def test_the_supplier_gets_its_rejected_rows_and_a_reminder(postbox, supplier, client):
    User.objects.update(notices="never")
    Supplier.objects.update(gets_rejected_rows=True, gets_reminders=True)
    make_overdue()
    (reminder,) = postbox.collect()
    assert (reminder["To"], reminder["Reply-To"]) == ("sales@example.org", "owner@example.com")
    assert client.get(link_in(reminder)).status_code == 200
    deliver(supplier, prices(A=1, B="dear"))
    (mail,) = postbox.collect()
    sheet = openpyxl.load_workbook(io.BytesIO(next(mail.iter_attachments()).get_content())).active
    assert ["dear" in row for row in sheet.values].count(True) == 1
    assert "dear" in client.get(link_in(mail)).text
    assert not Mail.objects.filter(body__contains="/link/").exists()


@pytest.mark.parametrize("fault", ["refuse", "hang", "cut"])
def test_a_broken_mail_server_loses_nothing(postbox, supplier, settings, fault):
    postbox.line.fault, postbox.line.cut_after, settings.EMAIL_TIMEOUT = fault, 300, 0.3
    make_overdue()
    assert postbox.collect() == []
    assert (Mail.objects.get().state, Mail.objects.get().error.code) == ("waiting", "mail_server")
    postbox.line.fault, settings.EMAIL_TIMEOUT = None, 5
    send_soon(supplier.organization_id)
    assert len(postbox.collect()) == 1 and Mail.objects.get().state == "sent"


def test_a_refused_address_holds_up_no_other(postbox, organization, make_user):
    for name in ("gone", "full", "here"):
        User.objects.filter(pk=make_user("admin", name=name).pk).update(email=f"{name}@example.com")
    add_supplier(organization, expected_every_days=1)
    make_overdue()
    assert [mail["To"] for mail in postbox.collect()] == ["here@example.com"]
    assert list(Mail.objects.order_by("to").values_list("state", flat=True)) == ["waiting", "failed", "sent"]


def choose_password(link, password=PASSWORD):
    visitor = Client()
    page = visitor.get(link, follow=True)
    return visitor.post(page.wsgi_request.path, {"new_password1": password, "new_password2": password}).status_code


def invite(admin, organization):
    fields = {"organization": organization.pk, "username": "new", "email": "new@example.com", "role": "member"}
    assert admin.post("/admin/accounts/membership/add/", fields).status_code == 302


def test_a_new_member_chooses_a_password_that_no_admin_sees(postbox, client_as, organization, client):
    invite(admin := client_as("admin"), organization)
    link = link_in(*postbox.collect())
    assert "/admin/password/" not in admin.get(f"{MAILS}{Mail.objects.get().pk}/change/").text
    assert [choose_password(link), choose_password(link, "another-one-43")] == [302, 200]
    assert client.post("/admin/login/", {"username": "new", "password": PASSWORD}).status_code == 302


def test_a_forgotten_password(postbox, owner, client):
    answers = {client.post("/admin/password/", {"name": name}).url for name in ["nobody", *["OWNER@example.com"] * 5]}
    mails = postbox.collect()
    assert (answers, len(mails)) == ({"/admin/login/"}, 3)
    assert choose_password(link_in(mails[0])) == 302 and User.objects.get().check_password(PASSWORD)


def test_without_a_server_only_the_admin_reads_the_link(client_as, organization, other_organization):
    invite(admin := client_as("admin"), organization)
    page = f"{MAILS}{Mail.objects.get(state='kept').pk}/change/"
    assert client_as("manager").get(page).context["link"] is None
    link = admin.get(page).context["link"]
    User.objects.get(username="new").memberships.create(organization=other_organization)
    assert admin.get(page).context["link"] is None
    assert choose_password(link) == 302


def test_changing_ones_address_needs_the_password(client_as):
    client, fields = client_as("viewer"), {"notices": "daily", "email": "mine@example.com"}
    assert "Enter your password" in client.post("/admin/my-settings/", fields).text
    client.post("/admin/my-settings/", fields | {"current_password": "correct horse"})
    assert User.objects.values_list("email", "notices").get() == ("mine@example.com", "daily")
