"""Pages of a catalogue with more features than a page can show."""

from imports.catalogue.pages import article_url
from tests.admin import suppliers
from tests.engine.trade_files import bmecat, features, period, price, product, tags


def catalogue(amount):
    def own(n):
        return features(*(tags(FNAME=f"F{10 * n + k}", FVALUE=f"v{n}.{k}") for k in range(10)))

    return bmecat(*(product(f"A{n}", own(n), period(price(amount))) for n in range(30)))


def test_pages_show_the_features_that_their_rows_have(client_as, organization):
    client = client_as("manager")
    supplier = suppliers.add_supplier(organization)
    suppliers.deliver(supplier, catalogue(100), name="catalogue.xml")
    job = suppliers.deliver(supplier, catalogue(101), name="catalogue.xml")
    assert (job.status, job.report["articles"]["changed"]) == ("done", 30)

    preview = client.get(f"{job.get_absolute_url()}?output=2").context["previews"]["output"]
    assert dict(zip(preview.columns, preview.rows[-1], strict=True))["F299"] == "v29.9"
    assert "F0" not in preview.columns

    page = client.get(article_url(supplier.pk, "A29"))
    values = {
        value.name: (value.text, cells[0][0].column, cells[0][0].row)
        for value, cells, _ in page.context["values"]
        if cells
    }
    assert values["F299"] == ("v29.9", "F299", "31")
    assert "F0" not in values
    assert "more fields are empty for this article" in page.text
