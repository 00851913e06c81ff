"""Does docs/tutorial.md in a browser, in any language. Labels are given in English, and looked up in the catalogue."""

import csv
from pathlib import Path

from django.utils import translation
from django.utils.text import capfirst
from openpyxl import load_workbook
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
FILES = ROOT / "examples" / "tutorial"
PATIENCE = 60_000


class Tutorial:
    """A subclass says what to do with each page and workbook on the way."""

    def __init__(self, page, service, language, folder):
        self.page, self.service, self.language, self.folder = page, service, language, folder

    def look(self, name):
        """The page is complete."""

    def look_into(self, workbook):
        """As the supplier gets it."""

    def follow(self):
        """Returns the rows of the exported catalogue."""
        self.sign_in()
        self.define_the_layout()
        self.set_up("Adler", "adler-january.csv")
        self.fix_the_rejected_row()
        self.deliver_through(self.make_a_link())
        self.decide_the_held_prices()
        self.click("Home")
        self.click("Set up a new supplier")
        self.set_up("Morel", "morel.csv", "fr")
        self.answer_the_question()
        return self.export()

    def sign_in(self):
        self.page.goto("/admin/")
        self.look("sign-in")
        self.page.fill("[name=username]", self.service.username)
        self.page.fill("[name=password]", self.service.password)
        self.click("Log in")
        self.arrive("home", self.control("Set up a new supplier"))

    def define_the_layout(self):
        self.open_menu("projects")
        self.arrive("projects", self.control("Define your layout")).click()
        self.arrive("layout-file", self.field("Name of the project")).fill("Tools")
        self.drop(FILES / "our-articles.csv")
        self.click("Continue")
        self.arrive("layout", self.field(self.words("{field} is required").format(field="price"))).check()
        self.click("Create the project")
        self.arrive("project", self.page.locator("config-editor [data-key=fields]"))
        self.page.locator(".messagelist a").click()

    def set_up(self, supplier, file, language=None):
        self.arrive("supplier-file", self.field("Name of the supplier")).fill(supplier)
        if language:
            self.field("Language of the supplier").select_option(language)
        self.field("Project").select_option(label="Tools")
        self.drop(FILES / file)
        self.click("Read the file")
        self.arrive(f"reading-{supplier}", self.page.locator("#wizard[aria-busy=false] #wizard-recognition li"))
        self.click("Next: the columns")
        self.arrive(f"columns-{supplier}", self.page.locator("[data-samples] samp"))
        self.click("Save and deliver this file")

    def fix_the_rejected_row(self):
        self.arrive("rejected", self.control("Review and fix")).click()
        cell = self.words("Fix %(column)s in row %(number)s") % {"column": "Preis", "number": 6}
        self.arrive("review", self.control(cell)).click()
        self.field("New value").fill("16,90")
        self.arrive("fix", self.page.get_by_role("dialog").get_by_text("price: 16.9"))
        self.click("Save fix")
        self.arrive("fixed", self.control("Apply corrections")).click()
        self.arrive("applied", self.control("Go to the output")).click()
        self.arrive("january", self.status("Done"))

    def make_a_link(self):
        self.click("Adler")
        self.arrive("supplier", self.control("Links")).click()
        self.click("Make a link")
        return self.arrive("link-made", self.page.locator("#new-link")).inner_text()

    def deliver_through(self, link):
        self.page.goto(link)
        self.arrive("link-home", self.control("Upload"))
        self.drop(FILES / "adler-february.csv")
        self.click("Upload")
        self.arrive("link", self.control("Download these rows as a workbook"))
        path = self.download("Download these rows as a workbook")
        self.look_into(workbook := load_workbook(path))
        (cell,) = (cell for row in workbook.active for cell in row if cell.value == "folgt")
        cell.value = 2.2
        workbook.save(path)
        self.page.get_by_text(self.words("Upload the corrected workbook")).click()
        self.drop(path)
        self.click("Upload")
        self.arrive("link-done", self.page.get_by_text(self.words("Received"), exact=True))
        self.page.locator("header a").click()
        self.look_into(load_workbook(self.download("Download the template")))

    def decide_the_held_prices(self):
        self.page.goto("/admin/")
        self.arrive("waiting", self.control("adler-february.csv")).click()
        self.arrive("report", self.control("Approve or decline")).click()
        self.arrive("held", self.control(f"{self.words('Decline')}: 00414")).click()
        expect(self.page.get_by_text("Rohrzange")).to_have_count(0, timeout=PATIENCE)
        self.click(f"{self.words('Approve')}: 00415")
        self.arrive("decided", self.page.get_by_text(self.words("The approved changes are live.")))
        self.click("Go to the supplier board")
        self.arrive("board", self.page.locator("#result_list"))

    def answer_the_question(self):
        self.arrive("question", self.page.locator(".sdm-answer", has_text="7.950 → 7.950")).click()
        self.click("Answer and run again")
        self.arrive("answered", self.status("Done"))

    def export(self):
        self.open_menu("articles")
        self.arrive("catalogues", self.control("Tools")).click()
        self.arrive("catalogue", self.control("Overlaps")).click()
        self.arrive("overlaps", self.page.get_by_text("GTIN 2000000000114"))
        self.click("Export")
        self.arrive("export", self.field("File")).select_option(index=2)
        return list(csv.reader(self.download("Download").read_text("utf-8-sig").splitlines()))

    def words(self, english):
        with translation.override(self.language):
            return translation.gettext(english)

    def control(self, label):
        link, button = (self.page.get_by_role(role, name=self.words(label), exact=True) for role in ("link", "button"))
        return link.or_(button).first

    def field(self, label):
        return self.page.get_by_label(self.words(label), exact=True)

    def status(self, label):
        return self.page.locator("h1 .sdm-status", has_text=self.words(label))

    def ready(self, locator):
        """Elements exist before the page's scripts listen to them."""
        locator.first.wait_for(timeout=PATIENCE)
        self.page.wait_for_load_state()
        return locator.first

    def arrive(self, name, sign):
        found = self.ready(sign)
        self.look(name)
        return found

    def click(self, label):
        self.ready(self.control(label)).click()

    def open_menu(self, name):
        self.page.locator("#nav-sidebar").get_by_role("link", name=capfirst(self.words(name)), exact=True).click()

    def drop(self, path):
        self.page.locator("input[type=file]").set_input_files(path)

    def download(self, label):
        with self.page.expect_download(timeout=PATIENCE) as started:
            self.click(label)
        started.value.save_as(path := self.folder / started.value.suggested_filename)
        return path
