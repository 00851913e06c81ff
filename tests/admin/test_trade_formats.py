"""BMEcat and DATANORM in real jobs."""

from datetime import timedelta

from django.utils import timezone

from tests.admin.suppliers import add_supplier, deliver, live
from tests.engine.trade_files import article, bmecat, datanorm, period, price, product, tags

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
