"""BMEcat and DATANORM in real jobs."""

from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from tests.admin.lists import add_list, import_into, live_rows
from tests.admin.reviewing import Reviewer
from tests.admin.suppliers import add_supplier, deliver, live
from tests.engine.trade_files import article, bmecat, datanorm, features, period, price, product, tags, variants
from tests.worker import run_here

OWN = [{"type": "mapping", "fields": [{"name": name, "from": name} for name in ("sku", "title", "price")]}]


def test_a_bmecat_catalogue_then_prices_then_a_deletion(organization):
    supplier, per_100 = (
        add_supplier(organization, steps=OWN, hold_percent=60),
        tags(PRODUCT_ORDER_DETAILS=tags(PRICE_QUANTITY=100)),
    )
    files = [
        bmecat(product("A", per_100, period(price(100))), product("B", period(price(5)))),
        bmecat(product("A", period(price(105)), title=""), transaction="T_UPDATE_PRICES"),
        bmecat(product("B", mode="delete", title=""), transaction="T_UPDATE_PRODUCTS"),
    ]
    assert [deliver(supplier, content).status for content in files] == ["done"] * 3
    assert (live(supplier), live(supplier, "title")) == ({"A": "1.05"}, {"A": "Lamp"})


def test_datanorm_articles_then_prices_then_a_deletion(organization):
    supplier = add_supplier(organization, hold_percent=60)
    files = [
        datanorm(article("A", "10000", unit="2"), article("B")),
        datanorm("P;A;A;1;10500;;;;;;;"),
        datanorm("A;L;B;"),
    ]
    assert [deliver(supplier, content).status for content in files] == ["done"] * 3
    assert (live(supplier), live(supplier, "title")) == ({"A": "1.05"}, {"A": "Rohr"})


def test_the_plan_holds_the_day_whose_prices_are_taken(organization):
    supplier, today = add_supplier(organization), timezone.localdate()
    later = today + timedelta(days=5)
    content = bmecat(product("A", period(price(10), end=later - timedelta(days=1)), period(price(11), start=later)))
    jobs = [deliver(supplier, content), deliver(supplier, content, run=False, goes_live_on=later)]
    assert [job.plan["corrections"]["conventions"]["today"] for job in jobs] == [[str(today)], [str(later)]]
    assert live(supplier) == {"A": "10"}


@pytest.mark.parametrize("content", [bmecat(product("A", period(price(7)))).encode(), datanorm(article("A", "700"))])
def test_an_explanation_names_the_line(client_as, make_project, make_job, content):
    job = make_job(make_project(*OWN), content)
    assert "Row 2, column “price”" in Reviewer(client_as("member"), job).ask("explain", "?column=2", row=0)["html"]


def test_a_list_takes_a_set_of_files(organization):
    config = {"file_name_patterns": ["DATAN*", "DATP*"], "columns": {"article_id1": "sku", "gross_price": "price"}}
    master_list = add_list(organization, config=config)
    files = {"DATPREIS.001": datanorm("P;A;A;1;500;;;;;;;"), "DATANORM.001": datanorm(article("A", "0", unit="1"))}
    job = run_here(import_into(master_list, [ContentFile(content, name) for name, content in files.items()]))
    assert (job.error, live_rows(master_list)) == ("", [["A", "0.5"]])


@pytest.mark.parametrize("mode", ["replace", "upsert"])
def test_a_list_takes_updates_and_deletions_as_such(organization, mode):
    columns = {"article_id1": "sku", "description": "title", "gross_price": "price"}
    config = {"input_format": {"standard": "datanorm", "price_quantity": 1}, "columns": columns}
    master_list = add_list(organization, config=config, mode=mode, hold_percent=60)
    for records in (
        [article("A"), article("B"), article("C")],
        ["P;A;A;1;500;;;;;;;", "A;A;B;;Leitung;;;;;;;;;"],
        ["A;L;C;"],
    ):
        assert run_here(import_into(master_list, [ContentFile(datanorm(*records), "D.001")])).status == "done"
    assert live_rows(master_list) == [["A", "Rohr", "5"], ["B", "Leitung", "10"]]


def test_a_list_holds_the_deletion_of_a_product_whose_variants_it_has(organization):
    master_list = add_list(organization, config={"columns": {"article_id1": "sku", "gross_price": "price"}})
    whole = bmecat(product("A", features(variants("Colour", 1, red="r")), period(price(9))))
    for content in (whole, bmecat(product("A", mode="delete"), transaction="T_UPDATE_PRODUCTS")):
        job = run_here(import_into(master_list, [ContentFile(content.encode(), "b.xml")]))
    assert job.version.held_because.key == "held.variants"
