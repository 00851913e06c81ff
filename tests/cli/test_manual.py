"""The how-tos' examples give what the pages say, and each label in bold type is one that SDM shows.

A comment above a table says what it is: `file`, `list: NAME` or `result`. The steps are the page's JSON.
"""

import csv
import json
import re
import subprocess
import zipfile
from io import BytesIO

import pytest
from django.utils import translation
from PIL import Image

from sdm import translations
from tests.cli.manual import tables
from tests.e2e.service import MANAGE

DOCS = translations.ROOT / "docs"
HOW_TOS = {page.stem: page.read_text("utf-8") for page in sorted((DOCS / "how-to").glob("*.md"))}
PAGES = HOW_TOS | {"tutorial": (DOCS / "tutorial.md").read_text("utf-8")}
MARKED_TABLE = re.compile(r"<!-- (file|list|result):? ?(.*) -->\n((?:\|.*\n)+)")


def saved(path, rows, pictures=()):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    if not pictures:
        return path
    with zipfile.ZipFile(path.with_suffix(".zip"), "w") as archive:
        archive.write(path, path.name)
        for shade, name in enumerate(pictures):
            Image.new("L", (8, 8), shade * 50).save(picture := BytesIO(), "JPEG")
            archive.writestr(name, picture.getvalue())
    return archive.filename


@pytest.mark.parametrize("name", [name for name, text in HOW_TOS.items() if re.search("<!--|```json", text)])
def test_the_example_gives_its_result(name, tmp_path):
    arguments = []
    for kind, detail, table in MARKED_TABLE.findall(HOW_TOS[name]):
        (rows,) = tables(table)
        if kind == "file":
            arguments += [saved(tmp_path / "file.csv", rows, detail.split())]
        elif kind == "list":
            arguments += ["--reference", f"{detail}={saved(tmp_path / f'{detail}.csv', rows)}"]
        else:
            expected, is_excerpt = rows, bool(detail)
    for option, pattern in {"steps": r"```json\n(.*?)```", "output-params": r"<!-- output: (.*?) -->"}.items():
        for found in re.findall(pattern, HOW_TOS[name], re.DOTALL):
            (tmp_path / option).write_text(json.dumps(json.loads(found)))
            arguments += [f"--{option}", tmp_path / option]

    done = subprocess.run([*MANAGE, "convert", *arguments], capture_output=True, encoding="utf-8")
    columns = zip(*csv.reader(re.sub(r"pictures/\w+/", "pictures/…/", done.stdout).splitlines()), strict=True)
    shown = [column for column in columns if not is_excerpt or column[0] in expected[0]]
    assert shown == list(zip(*expected, strict=True)), done.stderr


@pytest.fixture(scope="module")
def labels():
    """Django capitalizes the names of models and fields, and the editor puts "Add" before the name of an entry."""
    catalogue = translations.read("de")
    texts = (text.id if text.pluralizable else [text.id] for text in catalogue)
    buttons = {f"Add {text.id}" for text in catalogue if text.context == "entry"}
    return {form[:1].upper() + form[1:] for forms in texts for form in forms} | buttons


@pytest.mark.parametrize("name", PAGES)
def test_bold_type_quotes_real_labels(name, labels):
    quoted = {" ".join(label.split()) for label in re.findall(r"\*\*(.+?)\*\*", PAGES[name], re.DOTALL)}
    with translation.override("de"):
        unknown = [label for label in quoted - labels if translation.gettext(label) == label]  # nor one of Django's
    assert quoted and unknown == []
