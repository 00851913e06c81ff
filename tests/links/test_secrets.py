"""A link shows nothing of the organization's, and works only as long and as often as it may."""

import logging
import re
from datetime import timedelta

import pytest
from django.utils import timezone, translation
from django.utils.translation import trans_real

from imports.accounts.models import ApiToken
from imports.accounts.tokens import issue
from imports.deliveries.links import allowances
from imports.deliveries.links.models import Link
from imports.deliveries.links.rejected import rejected_workbook
from imports.files.models import InputFormat
from imports.masterdata.models import MasterDataList
from sdm.logs import DiscreetFormatter
from sdm.web_threads import is_worth_logging
from tests.admin import lists
from tests.admin.suppliers import deliver
from tests.admin.walking import all_rows
from tests.links.supplying import FIELDS, GERMAN, texts_in

OWN = {**GERMAN, "fields": [*GERMAN["fields"], {"name": "group", "from": "Gruppe"}, {"name": "rrp", "from": "UVP"}]}
LOOKUP = {"type": "lookup", "list": "hush discounts", "on": {"group": "code"}, "take": ["hush_rate"]}
NET = {"type": "compute", "fields": [{"name": "hush_net", "expression": "price * hush_rate"}]}


def rule(expression, **more):
    return {"name": "expression", "expression": expression, **more}


CHECKS = {
    "type": "normalization",
    "fields": [
        {"name": "hush_net", "type": "number", "rules": [{"name": "max_value", "threshold": 555}]},
        {"name": "price", "rules": [rule("price <= rrp"), rule("price - hush_net > 0.9", error="hush margin")]},
        {"name": "title", "rules": [{"name": "regex", "pattern": "[^!]*|hush", "error": "hush: as Rival does"}]},
    ],
}


@pytest.fixture
def discounts(organization):
    found = MasterDataList.objects.create(
        organization=organization, name="hush discounts", list_type="custom", key=["code"]
    )
    lists.deliver(found, "code,hush_rate\nG,0.6317\nhush,0.5\n")
    return found


def test_only_what_the_supplier_can_mend_is_put_to_them(make_guest, discounts):
    guest = make_guest([OWN], [FIELDS, LOOKUP, NET, CHECKS])
    rows = ["A;a;10;G;20", "NET;a;1000;G;2000", "MARGIN;a;2;G;9", "GROUP;a;10;Z;20", "E;a;10;;20", "F;a;30;G;20"]
    job = guest.deliver("\n".join(["Nr;Text;Preis;Gruppe;UVP", *rows, "H;a!;1000;G;2000"]))
    assert job.rows_rejected == 6
    assert guest.reasons(job) == [
        'Fill in column "Gruppe".',
        'Columns "Preis", "UVP": these values do not go together. Check them, and correct the wrong one.',
        'Column "Text": write the value in the same form as in your other rows.',
    ]
    books = texts_in(guest.workbook(job)) + texts_in(guest.workbook())
    shown = guest.text(guest.get()) + guest.reads(job) + guest.get(f"{job.pk}/progress").text + books
    shown = re.sub(rf"(?<![\d.,]){job.pk}(?![.,]?\d)", "", shown)  # on PostgreSQL the job's own id can reach 555
    assert [word for word in ("hush", "631", "555", "<=", "NET", "MARGIN", "GROUP", "Rival") if word in shown] == []

    form = guest.form(job, {})
    price = next(name for name, value in form.items() if value == "30").partition(":")[2]
    assert guest.submit(job, form | {f"0:{price}": "5", f"1:{price}": "5", "2:out": "on"}).url.endswith("?unchanged")


def test_no_workbook_is_made_of_rows_that_only_the_organization_can_mend(make_guest, discounts):
    guest = make_guest([OWN], [FIELDS, LOOKUP])
    job = guest.deliver("Nr;Text;Preis;Gruppe;UVP\nA;a;1;G;1\nB;b;1;Z;1\n")
    assert (job.rows_rejected, rejected_workbook(job), guest.get(f"{job.pk}/rows.xlsx").status_code) == (1, None, 404)


def test_failures_say_only_what_is_wrong_with_the_file(make_guest, organization):
    listed = {"columns": [{"name": "Nr"}, {"name": "Text"}, {"name": "Preis"}]}
    own = InputFormat.objects.create(organization=organization, name="hush", file_type="csv", params=listed)
    guest = make_guest()
    guest.supplier.set_formats([own])
    assert 'lacks the column "Preis"' in guest.reads(guest.deliver("Nr;Text;Farbe\nA;a;rot\n"))
    assert "The file is empty" in guest.reads(guest.deliver(""))
    assert "not supported" in guest.reads(guest.deliver("%PDF-1.4"))
    plain = make_guest(name="Plain")
    assert 'lacks the column "Nr"' in plain.reads(plain.deliver("Text;Preis\na;1\n"))

    broken = make_guest(shared=[FIELDS, NET], name="Broken")
    job = broken.deliver("Nr;Text;Preis\nA;a;1\n")
    assert "hush" in job.error and "hush" not in broken.reads(job) and "Not taken" in broken.reads(job)
    MasterDataList.objects.create(organization=organization, name="hush discounts", list_type="custom", key=["code"])
    unready = make_guest([OWN], [LOOKUP], name="Unready")
    said = unready.text(unready.send("Nr\n1\n"))
    assert "Please tell Nordwerk" in said and "hush" not in said


def test_of_a_colleagues_file_only_the_key_and_the_faulty_cells_are_shown(guest):
    job = deliver(guest.supplier, "Nr;Text;Preis;Netto\nA;a;1;1\nB;hush;x;hush\n", name="hush.csv")
    assert [cell.value for cell in guest.workbook(job).active[2]][4:] == ["B", "x"]
    assert "hush" not in guest.get(f"{job.pk}/").text + guest.get().text


def test_a_link_reaches_no_other_suppliers_delivery(guest, make_guest):
    job = make_guest(name="Rival").deliver("Nr;Text;Preis\nA;a;1\nB;b;x\n", "rival.csv")
    for ending in (f"{job.pk}/", f"{job.pk}/progress", f"{job.pk}/rows.xlsx"):
        assert guest.get(ending).status_code == 404
    assert guest.submit(job, {"1:out": "on"}).status_code == 404
    assert "rival" not in guest.get().text.lower()


def test_a_link_is_made_once_stored_hashed_and_revoked(guest, client, make_user, organization):
    token = issue(ApiToken(user=make_user("manager"), organization=organization, name="ERP"))
    calls, headers = f"/api/v1/suppliers/{guest.supplier.pk}/links/", {"Authorization": f"Token {token}"}
    made = client.generic("POST", calls, headers=headers).json()
    page = client.get(made["url"])
    assert (page.status_code, page["Referrer-Policy"], page["Cache-Control"]) == (200, "no-referrer", "no-store")
    assert not page.cookies
    assert made["url"].split("/")[-2][5:-4] not in str(list(all_rows())) + client.get(calls, headers=headers).text
    assert client.delete(f"{calls}{made['id']}/", headers=headers).status_code == 204
    assert [client.get(made["url"]).status_code, guest.get().status_code] == [410, 200]
    Link.objects.update(expires_at=timezone.now())
    assert [guest.get("template.xlsx").status_code, guest.send("Nr\n1\n").status_code] == [410, 410]
    assert not guest.supplier.jobs.exists()


def test_uses_are_counted_in_the_database(guest, monkeypatch):
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)
    guest.get("template.xlsx")
    Link.objects.update(transfers=allowances.TRANSFERS.most - 1)  # as other processes would
    assert [guest.send(f"Nr\n{n}\n").status_code for n in range(2)] == [302, 429]
    assert (guest.get().status_code, guest.supplier.jobs.count()) == (200, 1)
    Link.objects.update(requests=allowances.REQUESTS.most)
    assert 0 < int(guest.get()["Retry-After"]) <= 60
    now += timedelta(hours=1)
    assert guest.send("Nr\n3\n").status_code == 302


def test_logs_do_not_hold_the_secret(guest):
    records = [logging.makeLogRecord({"msg": "Error: %s", "args": (guest.path,)}) for _ in range(2)]
    is_worth_logging(records[1])
    assert DiscreetFormatter().format(records[0]) == records[1].getMessage() == "Error: /link/sdml_…/"


def test_pages_and_workbooks_are_in_the_suppliers_language(make_guest, monkeypatch):
    monkeypatch.setattr(translation, "_trans", trans_real)
    german = {
        "Send your articles": "Artikel senden",
        "Fill in {count:column/columns} {names:list}.": "{names:list} fehlt.",
    }
    monkeypatch.setattr(trans_real.translation("de"), "gettext", lambda text: german.get(text, text))
    guest = make_guest(language="de")
    job = guest.deliver("Nr;Text;Preis\nA;a;1\nB;b;\n")
    assert '<html lang="de">' in guest.get().text and "Artikel senden" in guest.get().text
    assert guest.reasons(job) == [guest.workbook(job).active["C2"].value] == ['"Preis" fehlt.']
    assert translation.get_language() != "de"
