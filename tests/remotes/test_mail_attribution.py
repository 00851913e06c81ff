"""Whose a message is, why it waits, and what a person can do about it."""

import random
from datetime import timedelta

import pytest
from django.utils import timezone

from imports.deliveries.mail.contents import contents_of
from imports.deliveries.mail.models import IncomingMail, Mailbox
from imports.deliveries.mail.reading import take
from imports.files.models import Upload
from imports.remotes.imap import Letter
from sdm.organization_deletion import delete_marked_organizations
from sdm.retention import apply_retention
from tests.admin.suppliers import add_supplier, deliver, prices
from tests.remotes.dovecot import CHECKER, letter
from tests.remotes.fetching import delivered

TABLE = prices(A=10)
PASSED = "dmarc=pass header.from=volta.example"


@pytest.fixture
def mailbox(organization):
    return Mailbox.objects.create(organization=organization, email="prices@nordwerk.example", checked_by=CHECKER)


@pytest.fixture
def arrive(mailbox, supplier):
    def arrive(message):
        assert take(mailbox, contents_of(Letter(bytes(message), timezone.now(), False)))
        mail = IncomingMail.objects.first()
        return mail.supplier.name if mail.state == "delivered" else mail.reason.key.removeprefix("mail_waits.")

    return arrive


@pytest.mark.parametrize(
    ("results", "outcome"),
    [
        ([f"{CHECKER} 1;\t spf=none; dkim=pass (2048-bit; good) header.i=@Volta.example"], "Volta"),
        ([f"{CHECKER}; spf=pass smtp.mailfrom=bounce@volta.example"], "Volta"),
        ([], "unconfirmed"),
        ([f"{CHECKER}; dmarc=fail header.from=volta.example", f"{CHECKER}; {PASSED}"], "unconfirmed"),
        ([f"{CHECKER}; dkim=pass header.d=other.example; spf=pass smtp.mailfrom=a@notvolta.example"], "unconfirmed"),
        ([f'{CHECKER}; spf=fail (x; {PASSED} ) smtp.mailfrom="; {PASSED} "@other.example'], "unconfirmed"),
        ([f"mx.other.example; {PASSED}"], "other_checker"),
    ],
)
def test_a_sender_counts_only_if_our_own_server_confirms_it(arrive, supplier, results, outcome):
    assert arrive(letter("Volta <SALES@volta.example>", results=results)) == outcome
    assert supplier.jobs.count() == (outcome == "Volta")


@pytest.mark.parametrize(
    ("message", "outcome"),
    [
        ({"sender": '"sales@volta.example" <a@other.example>'}, "unknown"),
        ({"sender": "a@other.example, sales@volta.example"}, "unknown"),
        ({"Subject": "[EXT] WG: Preise"}, "forwarded"),
        ({"files": {}}, "no_file"),
        ({"files": {"logo.png": "x", "prices.pdf": "x", "empty.csv": ""}}, "no_file"),
        ({"files": {"a.csv": TABLE, "b.xlsx": "x"}}, "several"),
        ({"files": {}, "Auto_Submitted": "auto-replied"}, "mail_dismissed"),
    ],
)
def test_what_is_not_certain_is_not_delivered(arrive, supplier, message, outcome):
    assert (arrive(letter(**message)), delivered(supplier)) == (outcome, [])


def test_signatures_and_terms_are_no_delivery(arrive, supplier):
    arrive(letter(files={"logo.png": "x", "terms.pdf": "x", "..\\prices.csv": TABLE, "smime.p7s": "x", "me.vcf": "x"}))
    assert delivered(supplier) == [("prices.csv", TABLE)]


def test_a_forwarded_message_waits_with_its_first_sender_suggested(arrive, supplier):
    outer = letter("anna@nordwerk.example", files={})
    outer.add_attachment(letter())
    assert arrive(outer) == "forwarded"
    assert (IncomingMail.objects.get().supplier, str(IncomingMail.objects.get().attachments.get())) == (
        supplier,
        "prices.csv",
    )


def test_a_shared_sender_is_told_apart_by_file_names_or_by_address(arrive, supplier, organization, other_organization):
    add_supplier(other_organization, "Theirs", email="sales@volta.example")
    other = add_supplier(organization, "Ampere", email="sales@volta.example")
    assert arrive(letter()) == "shared"
    for owner, pattern in [(supplier, "volta*"), (supplier, "stock*"), (other, "ampere*")]:
        owner.mail_rules.create(kind="sender", address="@volta.example", pattern=pattern)
    assert arrive(letter(files={"stock.csv": "s", "invoice.xml": "i", "Volta.csv": TABLE})) == "Volta"
    assert [name for name, _content in delivered(supplier)] == ["Volta.csv", "stock.csv"]
    assert arrive(letter(files={"volta.csv": TABLE, "ampere.csv": TABLE})) == "shared"
    other.mail_rules.create(kind="recipient", address="ampere@nordwerk.example")
    assert arrive(letter(to="ampere@nordwerk.example", files={"ampere.csv": TABLE})) == "Ampere"
    assert arrive(letter(to="ampere@nordwerk.example")) == "no_match"
    assert arrive(letter("a@other.example", to="ampere@nordwerk.example")) == "new_sender"


def test_a_manager_adds_and_removes_rules(supplier, mailbox, client_as):
    manager, page = client_as("manager"), f"/admin/suppliers/supplier/{supplier.pk}/mail/rules/"
    for bad in ({"address": "volta"}, {"pattern": "re:(a+)+"}, {"kind": "recipient", "address": mailbox.email}):
        assert manager.post(page, {"kind": "sender", "address": "a@volta.example"} | bad).context["form"].errors
    for _twice in range(2):
        manager.post(page, {"kind": "sender", "address": " @Volta.example"})
    rule = supplier.mail_rules.get()
    assert rule.address == "@volta.example"
    manager.post(page, {"remove": rule.pk})
    assert not supplier.mail_rules.exists()


def test_a_secret_address_needs_no_confirmed_sender(arrive, supplier, mailbox, client_as, organization):
    page = f"/admin/suppliers/supplier/{supplier.pk}/mail/"
    shown = client_as("manager").post(f"{page}rules/", {"mailbox": mailbox.pk}, follow=True).text
    secret, viewer = supplier.mail_rules.get().address, client_as("viewer")
    assert arrive(letter("a@other.example", to=secret.upper(), results=[], Subject=f"Fwd: for {secret}")) == "Volta"
    assert secret in shown and secret not in viewer.get(page).text
    add_supplier(organization, "Ampere", email="sales@ampere.example")
    assert arrive(letter("sales@ampere.example", to=secret)) == "other_sender"


def test_an_older_or_cut_off_message_waits(arrive, supplier):
    deliver(supplier, prices(A=11), run=False)
    assert arrive(letter(Date="1 Jan 2021 10:00 +0000")) == "older"
    assert [arrive(letter()), arrive(letter(Date="1 Jan 2020 10:00 +0000"))] == ["Volta", "older"]
    assert arrive(bytes(letter(files={"a.csv": TABLE * 50}))[:-200]) == "damaged"


def test_no_message_stops_the_reading(mailbox, supplier):
    chance, whole = random.Random(1), bytes(letter(Subject="Grüße", files={"Größen.csv": TABLE}))
    for _ in range(60):
        broken = bytearray(whole)
        for place in chance.sample(range(len(whole) - 9), 6):
            broken[place : place + 1] = chance.choice([b"\0", b"\xff", b"\n", b'"', b"=?x?b?=?=", b"(", b";", b""])
        contents = contents_of(Letter(bytes(broken), timezone.now(), False))
        take(mailbox, contents)
        assert IncomingMail.objects.filter(digest=contents.digest).exists()


def test_a_person_assigns_a_message_once_and_sdm_remembers(arrive, supplier, client_as):
    arrive(letter("new@volta.example", Subject="<b>March</b>"))
    mail, manager, member = IncomingMail.objects.get(), client_as("manager"), client_as("member")
    assert "&lt;b&gt;March" in member.get("/admin/").text
    deliver(supplier, prices(A=11), run=False)
    form = {"supplier": supplier.pk, "attachment": mail.attachments.get().pk, "remember": "on"}
    assert "has delivered since" in manager.post(mail.get_absolute_url(), form).text
    manager.post(mail.get_absolute_url(), form | {"is_meant": "on"})
    for late in (form, {"dismiss": ""}):
        assert "already decided" in member.post(mail.get_absolute_url(), late, follow=True).text
    assert (delivered(supplier)[1:], "March" in member.get("/admin/").text) == ([("prices.csv", TABLE)], False)
    assert arrive(letter("new@volta.example")) == "Volta"


def test_retention_and_deletion_leave_no_mail_behind(arrive, mailbox, settings, organization):
    arrive(letter("a@other.example")), arrive(old := letter("b@other.example"))
    IncomingMail.objects.filter(sender="b@other.example").update(state="dismissed")
    IncomingMail.objects.update(read_at=timezone.now() - timedelta(days=9))
    settings.SDM_RETENTION_DAYS = 5
    apply_retention()
    assert ([mail.sender for mail in IncomingMail.objects.all()], Upload.objects.count()) == (
        ["", "a@other.example"],
        1,
    )
    assert not take(mailbox, contents_of(Letter(bytes(old), timezone.now(), False)))
    organization.begin_deleting()
    while delete_marked_organizations():
        pass
    assert not (IncomingMail.objects.exists() or Mailbox.objects.exists() or Upload.objects.exists())
