"""The tutorial, by a user and a supplier who read only German."""

import json
import re

import pytest
from openpyxl import Workbook
from openpyxl.comments import Comment

from tests.cli.manual import tables
from tests.e2e.english import English, texts_of_page, texts_of_workbook
from tests.e2e.tutorial import FILES, ROOT, Tutorial


@pytest.fixture(scope="module")
def english():
    """What the example files hold, and the names that users gave, are in the users' own language."""
    cells = {cell for file in FILES.iterdir() for cell in re.split(r"[;,\n]", file.read_text("utf-8"))}
    files = [file for file in (ROOT / "examples").rglob("*") if file.is_file()]
    demo = json.loads((ROOT / "examples/demo.json").read_bytes())
    settings = [json.loads(file.read_bytes()) for file in files if file.suffix == ".json"]
    named = [each for each in [*settings, *demo["projects"], *demo["lists"]] if "name" in each]
    names = {each["name"] for owner in named for each in [owner, *owner.get("formats", [])]}
    names |= {"Demo", "Articles", "Tools", "Export Tools.csv", "Supplier Data Manager", "English"}
    names |= {"Start", "Enter", "parent", "new", "update", "delete"}  # German too, or values that help texts quote
    return English({*cells, *names, *(file.name for file in files)})


class Proofread(Tutorial):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.texts = {}

    def look(self, name):
        assert self.page.locator("html").get_attribute("lang") == "de"
        self.texts[name] = texts_of_page(self.page)

    def look_into(self, workbook):
        self.texts[f"workbook {workbook.active.title}"] = list(texts_of_workbook(workbook))


@pytest.mark.parametrize("locale", ["de-DE"])
def test_the_tutorial_gives_its_catalogue_without_a_word_of_english(anonymous_page, service, english, tmp_path):
    tutorial = Proofread(anonymous_page, service, "de", tmp_path)
    assert tutorial.follow() == tables((ROOT / "docs/tutorial.md").read_text("utf-8"))[0]
    assert all(tutorial.texts.values()) and sum(name.startswith("workbook") for name in tutorial.texts) == 2
    found = {text: name for name, texts in tutorial.texts.items() for text in english.found_in(texts)}
    assert not found, "\n".join(f"{name}: {text}" for text, name in found.items())


def test_english_is_found_wherever_it_stands(browser, english):
    page = browser.new_page()
    page.set_content("""<title>Log in</title><p>3 Zeilen von Adler: <b>Claw hammer 450 g</b>, price</p>
        <button aria-label="Approve: 00415">Freigeben</button><p hidden>3 rows were rejected</p>
        <select><option>Nobody marked these words<option>Version 2</select><input type="submit" value="Save">
        <h2>Zeile 6, column “Preis”</h2>""")
    expected = ["Log in", "Approve: 00415", "3 rows were rejected", "Nobody marked these words", "Save"]
    assert english.found_in(texts_of_page(page)) == [*expected, "Zeile 6, column “Preis”"]

    workbook = Workbook()
    workbook.active.title = "Rows to correct"
    workbook.active.append(["What to do", "Preis", "Zeile"])
    workbook.active["B1"].comment = Comment("Enter a number.", "")
    assert english.found_in(texts_of_workbook(workbook)) == ["Rows to correct", "What to do", "Enter a number."]
