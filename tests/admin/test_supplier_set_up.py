"""From a dropped file to published articles, further kinds of file, and renamed columns."""

import pytest

from imports.configuration.steps import steps_of
from imports.files.models import InputFormat
from imports.projects.models import Project
from imports.suppliers.freshness import out_of_date
from imports.suppliers.models import Supplier
from tests.admin.setting_up import SetUp, articles, as_file, job_at
from tests.admin.suppliers import add_supplier, deliver
from tests.engine.helpers import workbook

HEADER = "Artikelnummer;Bezeichnung;Preis;PE;Bestelleinheit\n"
GERMAN = HEADER + "007;Kabel;57,85;100;m\n008;Dose;1.204,50;1;Stk\n"
STOCK = "Artikelnummer;Lagerbestand\n007;12\n"
WIDE = "Artikelnummer;Bezeichnung;Preis;Hersteller;Farbe;Gewicht;Zoll;Land;Notiz\n007;Kabel;2,50;Volta;rot;1;85;DE;x\n"


@pytest.fixture
def manager(client_as):
    return client_as("manager")


def set_up(client, content=GERMAN, name="Volta", **changes):
    job = SetUp(client, content, name=name).finish(**changes)
    assert job.status == "done", job.error
    return job.supplier


def further(client, supplier, content, **fields):
    return SetUp(client, content, f"/admin/suppliers/supplier/{supplier.pk}/add-file/", **fields)


def answer(client, job, *positions):
    return client.post(f"/admin/jobs/job/{job.pk}/renamed/", {f"column-{n}": at for n, at in enumerate(positions)})


def test_an_empty_installation_gets_a_layout_a_supplier_and_its_articles(manager):
    flow = SetUp(manager, GERMAN, name="Volta")
    assert not (Supplier.objects.exists() or Project.objects.exists() or InputFormat.objects.exists())
    job = flow.finish(currency="=EUR")
    assert articles(job.supplier, "sku", "title", "price", "currency", "price_unit", "order_unit", "gtin") == [
        ["007", "Kabel", "0.5785", "EUR", "1", "MTR", ""],
        ["008", "Dose", "1204.5", "EUR", "1", "PCE", ""],
    ]
    assert (job.status, job.report["notices"], job.supplier.owner) == ("done", [], manager.user)
    assert [guard["column"] for guard in job.project.guards] == ["price", "currency", "price_unit", "order_unit"]
    for again in (flow.post(), manager.get(flow.format_page)):
        assert again.url == job.get_absolute_url()
    assert (Supplier.objects.count(), InputFormat.objects.count()) == (1, 1)


def test_a_price_with_its_currency_is_divided_too(manager):
    supplier = set_up(manager, "sku;Preis\nA1;57,85 €\n", price_per="100")
    assert articles(supplier, "price") == [["0.5785"]]


def test_two_set_ups_side_by_side_share_the_layout_and_no_format(manager):
    flows = [SetUp(manager, GERMAN, name="Volta"), SetUp(manager, "sku,Price\nA1,2.50\n", name="Acme")]
    twin = SetUp(manager, GERMAN, name="Volta")
    volta, acme = (flow.finish().supplier for flow in flows)
    assert "already a supplier" in twin.post().text
    assert volta.project == acme.project
    refused = deliver(acme, GERMAN)
    assert (refused.error_code, refused.report["renamed"]) == ("format_does_not_fit", None)
    assert "add it as a kind of file" in manager.get(refused.get_absolute_url()).text


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({}, "Choose a column"),
        ({"price": "Nettopreis", "sku": "none"}, "needs this field"),
        ({"price": "Nettopreis", "price_per": "100", "price_unit": "=100"}, "already divided"),
    ],
)
def test_a_doubt_or_a_contradiction_saves_nothing(manager, changes, error):
    flow = SetUp(manager, "Artikelnummer;Nettopreis;Listenpreis\nA1;2,50;3,10\n", name="Volta")
    assert error in flow.post(**changes).text
    assert not Supplier.objects.exists()


def test_a_stock_file_changes_only_the_stock(manager):
    supplier = set_up(manager)
    flow = further(manager, supplier, "Art.-Nr.;Lagerbestand;Preis\n007;12;99\n")
    assert flow.finish(price="none").status == "done"
    assert articles(supplier, "price", "stock", "order_unit") == [["0.5785", "12", "MTR"], ["1204.5", "", "PCE"]]
    for each in supplier.formats:
        each.name += " renamed"
        each.save()
    deliver(supplier, "Art.-Nr.;Lagerbestand;Preis\n008;3;99\n")
    assert articles(supplier, "price", "stock") == [["0.5785", "12"], ["1204.5", "3"]]
    assert deliver(supplier, GERMAN.replace("57,85", "60") + "009;Neu;1;1;m\n").status == "done"
    assert articles(supplier, "price", "stock") == [["0.6", "12"], ["1204.5", "3"], ["1", ""]]


@pytest.mark.parametrize(("first", "per"), [("1", "100"), ("100", "1")])
def test_each_kind_of_file_has_its_own_price_quantity(manager, first, per):
    supplier = set_up(manager, f"sku;Bezeichnung;Preis\nA1;Kabel;{2 * int(first)}\nA2;Dose;{first}\n", price_per=first)
    further(manager, supplier, f"Nr;Aktion\nA1;{1.9 * int(per):.2f}\n").finish(sku="Nr", price="Aktion", price_per=per)
    assert articles(supplier, "price") == [["1.9"], ["1"]]
    assert further(manager, supplier, "sku;Lagerbestand\nA1;5\nA2;6\n").finish().status == "done"
    assert articles(supplier, "price", "stock") == [["1.9", "5"], ["1", "6"]]
    assert not out_of_date(Supplier.objects.all())


def test_a_price_list_with_a_renamed_column_does_not_pass_for_the_stock_file(manager):
    whole = "Artikelnummer;Bezeichnung;Preis;Lagerbestand\n007;Kabel;2,50;1\n"
    supplier = set_up(manager, whole)
    assert further(manager, supplier, STOCK).finish().status == "done"
    job = deliver(supplier, whole.replace("Preis", "Netto"))
    assert [question["column"] for question in job.report["renamed"]["questions"]] == ["Preis"]


@pytest.mark.parametrize(
    ("content", "old", "new"),
    [
        (GERMAN, "Preis", "Preis netto"),
        (GERMAN, "Artikelnummer", "Nr"),
        ("Preisliste 2027\n\n" + GERMAN, "PE", "Preiseinheit"),
        (WIDE, "Preis", "EK"),
        (
            "<a><item><sku>A1</sku><name>x</name><ean/><price>2.50</price></item><item><sku>A2</sku></item></a>",
            "price",
            "net",
        ),
    ],
)
def test_a_renamed_column_asks_once_and_both_names_work(manager, content, old, new):
    supplier, other = set_up(manager, content), set_up(manager, content, "Other")
    before = articles(supplier, "sku", "price"), steps_of(other), other.formats[0].params
    renamed = content.replace(f"{old};", f"{new};").replace(f"{old}>", f"{new}>")
    failed = deliver(supplier, renamed)
    assert f"“{old}” is missing. Is it “{new}”?" in manager.get(failed.get_absolute_url()).text
    assert job_at(answer(manager, failed, 0)).status == "done"
    assert answer(manager, failed, 0).url == failed.get_absolute_url()
    for each in (content, renamed):
        assert deliver(supplier, each + "\n").status == "done"
        assert (articles(supplier, "sku", "price"), steps_of(other), other.formats[0].params) == before


def test_a_format_that_two_suppliers_use_is_mended_for_one(manager, client_as):
    supplier = set_up(manager, workbook(Preise=[["sku", "Name", "Preis"], ["A1", "x", 2.5]]))
    other = add_supplier(supplier.organization, "Other", steps_of(supplier), supplier.project)
    other.set_formats(supplier.formats)
    renamed = workbook(Preise=[["sku", "Name", "Notiz", "Preis neu"], ["A1", "x", "y", 2.6]])
    failed = deliver(supplier, renamed)
    assert answer(client_as("member"), failed, 0).status_code == 403
    assert job_at(answer(manager, failed, 0)).status == "done"
    assert (articles(supplier, "price"), deliver(other, renamed).status) == ([["2.6"]], "failed")


def test_a_supplier_without_a_mapping_may_lack_optional_fields_but_not_lose_them(manager):
    supplier = add_supplier(manager.user.memberships.get().organization, "Plain", project=set_up(manager).project)
    assert deliver(supplier, "sku,title\nA1,Plug\n").error_code == "missing_column"
    assert deliver(supplier, "sku,title,price\nA1,Plug,2\n").status == "done"
    failed = deliver(supplier, "sku,label,price\nA1,Socket,2\n")
    assert job_at(answer(manager, failed, 0)).status == "done"
    assert articles(supplier, "title", "stock") == [["Socket", ""]]


def test_a_file_is_uploaded_for_a_supplier_and_may_wait_for_its_day(manager, client_as):
    supplier, member = set_up(manager), client_as("member")
    dearer = GERMAN.replace("57,85", "59")
    later = {"file": as_file(dearer), "goes_live_on": "2999-01-01"}
    assert job_at(member.post(f"/admin/suppliers/supplier/{supplier.pk}/upload/", later)).publication == "scheduled"
    assert articles(supplier, "price")[0] == ["0.5785"]
    assert "Choose the supplier" in member.post("/admin/jobs/job/add/", {"file": as_file(dearer)}).text
    job_at(member.post("/admin/jobs/job/add/", {"file": as_file(dearer), "supplier": supplier.pk}))
    assert articles(supplier, "price")[0] == ["0.59"]
