"""A ready-made output format is added without JSON, and a job's download is what the system imports."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.long

FIELDS = ["sku", "parent_sku", "title", "brand", "price_eur", "colour", "ean", "images"]
FILE = (
    ";".join(FIELDS) + "\n"
    "T-1;T;Shirt;Lumo;9,90;red;4006381333931;https://x.test/a.jpg|https://x.test/b.jpg\n"
    "T-2;T;Shirt;Lumo;10,90;blue;;\n"
)
STEPS = [
    {"type": "mapping", "fields": [{"name": name} for name in FIELDS]},
    {"type": "normalization", "fields": [{"name": "price_eur", "type": "number"}]},
]


def open_form(page, project, system):
    page.goto("/admin/files/outputformat/")
    page.get_by_role("link", name="Add a ready-made format").click()
    page.get_by_label("Project").select_option(str(project))
    page.get_by_label("Format", exact=True).select_option(label=system)
    page.get_by_role("button", name="Continue").click()


def add(page):
    page.get_by_role("button", name="Add to the project").click()


def download(page, job, name):
    page.goto(f"/admin/jobs/job/{job}/change/")
    with page.expect_download() as started:
        page.locator(f"a[href*='{name.replace(' ', '%20')}']").first.click()
    return started.value.path().read_text().splitlines()


def test_from_the_form_to_the_download(page, session):
    project = session.add_project("Shop", *STEPS)
    open_form(page, project, "Shopify")
    expect(page.get_by_label("Variant Price")).to_have_value("price_eur")
    add(page)
    expect(page.locator(".messagelist")).to_contain_text("Added “Shopify”")
    page.go_back()
    add(page)
    expect(page.get_by_role("link", name="Shopify", exact=True)).to_have_count(1)
    page.get_by_role("link", name="Shopify", exact=True).click()
    page.locator("[name=_save]").click()
    expect(page.locator(".messagelist")).to_contain_text("changed successfully")

    open_form(page, project, "Akeneo")
    add(page)
    expect(page.get_by_text("Akeneo needs this for variants.")).to_be_visible()
    page.get_by_label("Family variant").fill("by_colour")
    page.get_by_label("Attributes for pictures").fill("front, back")
    add(page)
    for system in ("WooCommerce", "JSON Lines with types"):
        open_form(page, project, system)
        add(page)
        expect(page.locator(".messagelist")).to_contain_text(f"Added “{system}”")

    job = session.upload(project, "shirts.csv", FILE.encode())
    assert session.outcome(job) == "done"
    header, first, second, picture = download(page, job, "Shopify.csv")
    assert header.startswith("Handle,Title,Vendor,Option1 Name,Option1 Value,Variant SKU,Variant Price,")
    assert first.startswith("t,Shirt,Lumo,Colour,red,T-1,9.9,4006381333931,")
    assert second.startswith("t,,,,blue,T-2,10.9,")
    assert picture.endswith(",https://x.test/b.jpg,2,")
    assert download(page, job, "Akeneo models.csv") == ["code;family_variant;name;brand", "T;by_colour;Shirt;Lumo"]
    assert download(page, job, "Akeneo.csv")[::2] == [
        "sku;parent;name;brand;price-EUR;colour;ean;front;back",
        "T-2;T;Shirt;Lumo;10.9;blue;;;",
    ]
    assert download(page, job, "WooCommerce.csv")[1].startswith("variable,T,Shirt,Lumo,")
    assert '"price_eur": 9.9,' in download(page, job, "types.jsonl")[0]
