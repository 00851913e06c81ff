"""From an unseen file to a saved format, by clicking, in a browser and through real workers."""

import re

from playwright.sync_api import expect

from tests.engine.helpers import workbook

MARKUP = "<img src=x onerror=alert(1)>"


def delivery(month, *codes):
    goods = [[code, f"{MARKUP} {code}", "secret", 1.5] for code in codes]
    features = [[code, name, f"{name} of {code}"] for code in codes for name in ("Colour", "Width")]
    content = workbook(
        **{f"Hinges {month} 2027": [["Scharnier AG"], [], ["Teilenummer", "Text", "Intern", "Netto"], *goods]},
        Features=[["Teilenummer", "Feature", "Value"], *features],
    )
    return {"name": f"scharnier_{month}.xlsx", "mimeType": "application/octet-stream", "buffer": content}


def upload(page, file, project):
    page.goto("/admin/jobs/job/add/")
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_label("Project", exact=True).select_option(label=project)
    page.get_by_role("button", name="Upload and run").click()


def test_a_format_saved_in_the_wizard_reads_the_next_delivery(page):
    page.goto("/admin/files/inputformat/")
    page.get_by_role("link", name="Make one from a file").click()
    page.locator("input[type=file]").set_input_files(delivery("March", "0071", "0072", "0073"))
    headings = page.get_by_role("region", name="Preview").locator("th")
    expect(headings).to_have_text(["Teilenummer", "Text", "Intern", "Netto", "Colour", "Width"])
    expect(page.get_by_label("Row 3 is the header")).to_be_checked()

    page.get_by_label("Row 4 is the header").check()
    expect(headings.first).to_have_text("0071")
    page.get_by_label("Row 3 is the header").check()
    page.get_by_label("Name for Teilenummer").fill("sku")
    page.get_by_label("Take Intern").uncheck()
    expect(headings).to_have_text(["sku", "Text", "Netto", "Colour", "Width"])
    page.reload()
    expect(page.get_by_role("button", name="Remove sku")).to_be_visible()

    page.get_by_label("Name of the format").fill("Scharnier")
    page.get_by_label("Name for Netto").fill("price")  # saving waits for this last change
    page.get_by_role("button", name="Save and run").click()
    expect(page.locator("#output thead th")).to_have_text(["sku", "Text", "price", "Colour", "Width"])

    upload(page, delivery("April", "0090", "0091"), "Scharnier")
    expect(page.locator("#format")).to_contain_text("Read with Scharnier")
    first_row = page.locator("#output tbody tr").first.locator("td")
    expect(first_row).to_have_text(["0090", f"{MARKUP} 0090", "1.5", "Colour of 0090", "Width of 0090"])


def test_a_file_chosen_before_the_script_has_come_still_opens(page):
    held = []
    page.route(re.compile(r"wizard/start.*\.js"), lambda route: held.append(route))
    with page.expect_request(re.compile(r"wizard/start.*\.js")):
        page.goto("/admin/jobs/job/wizard/", wait_until="commit")
    page.set_input_files("input[type=file]", delivery("May", "0001", "0002"))
    held[0].continue_()
    expect(page.get_by_role("region", name="Preview")).to_contain_text("0002")


def test_refused_xml_is_run_once_from_its_tree(page, session):
    session.add_project("Seeds")
    packs = "<pack><grams>5</grams><cost>1.20</cost></pack><pack><grams>50</grams><cost>7.00</cost></pack>"
    seeds = "".join(f'<seed id="S{n}"><plant>Basil {n}</plant><sow>May</sow>{packs}</seed>' for n in range(3))
    upload(page, {"name": "seeds.xml", "mimeType": "text/xml", "buffer": f"<shop>{seeds}</shop>".encode()}, "Seeds")
    page.get_by_role("button", name="Open in the File Format wizard").click()
    expect(page.locator("#wizard-size")).to_have_text("3 rows and 5 columns.")

    page.get_by_role("button", name="Make shop/seed/pack the row").click()
    page.get_by_label("Take ../sow").uncheck()
    page.get_by_role("button", name="Run once without saving").click()
    expect(page.locator("#output tbody tr").nth(3).locator("td")).to_have_text(["50", "7.00", "S1", "Basil 1"])
