"""BMEcat and DATANORM through the wizard and the editor, in a browser."""

from playwright.sync_api import expect

from tests.engine.trade_files import article, bmecat, datanorm, period, price, product


def open_in_wizard(page, content):
    page.goto("/admin/files/inputformat/")
    page.get_by_role("link", name="Make one from a file").click()
    page.locator("input[type=file]").set_input_files({"name": "list", "mimeType": "text/plain", "buffer": content})


def test_the_wizard_proposes_both_readers(page):
    open_in_wizard(page, datanorm(article("0042", "8950", unit="2")))
    expect(page.get_by_role("region", name="Preview")).to_contain_text("0.895")

    content = bmecat(product("A", period(price(17.25, "nrp"))), product("B", period(price(3))))
    open_in_wizard(page, content.encode())
    page.get_by_text('Take "nrp" where there is no other').click()
    expect(page.get_by_role("region", name="Preview")).to_contain_text("17.25")
    page.get_by_role("button", name="Save and run").click()
    expect(page.locator("#output tbody tr")).to_have_count(2)

    page.goto("/admin/files/inputformat/")
    page.get_by_role("link", name="Lumo").click()
    page.get_by_label("Country", exact=True).fill("AT")
    page.get_by_role("button", name="Save and continue editing").click()
    expect(page.get_by_label("Country", exact=True)).to_have_value("AT")
