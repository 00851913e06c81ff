"""`make screenshots` does the tutorial on a fresh demo, and makes its pictures in docs/images/."""

import os
import shutil
import tempfile
from io import BytesIO
from pathlib import Path

import django
from PIL import Image
from playwright.sync_api import sync_playwright

from tests.e2e.service import Service
from tests.e2e.tutorial import ROOT, Tutorial

WINDOW = {"width": 1240, "height": 1400}
MARGIN = 10
# For a page of the tutorial: the picture's name, and the elements that it must hold.
PICTURES = {
    "columns-Adler": ("columns", "#content h1, #columns"),
    "fix": ("fix", "dialog[open]"),
    "link": ("link", "main"),
    "report": ("report", "#content h1, .sdm-table:has(del)"),
    "question": ("question", "form:has(.sdm-question)"),
    "overlaps": ("overlaps", "#content h1, #content table"),
}
AROUND = """elements => {
  const boxes = elements.map(element => element.getBoundingClientRect());
  const all = side => boxes.map(box => box[side]);
  return [Math.min(...all("left")), Math.min(...all("top")), Math.max(...all("right")), Math.max(...all("bottom"))];
}"""


class Photographed(Tutorial):
    def look(self, name):
        if name not in PICTURES:
            return
        file, selector = PICTURES[name]
        self.page.mouse.move(0, 0)
        left, top, right, bottom = self.page.locator(selector).evaluate_all(AROUND)
        box = (max(left - MARGIN, 0), max(top - MARGIN, 0), min(right + MARGIN, WINDOW["width"]), bottom + MARGIN)
        picture = Image.open(BytesIO(self.page.screenshot())).convert("RGB").crop(box)
        picture.quantize(method=Image.Quantize.FASTOCTREE).save(ROOT / f"docs/images/{file}.png", optimize=True)


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    with tempfile.TemporaryDirectory() as folder, Service(Path(folder), "--demo") as service, sync_playwright() as tool:
        browser = tool.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=service.url, viewport=WINDOW, locale="en-GB")
        Photographed(page, service, "en", Path(folder)).follow()
