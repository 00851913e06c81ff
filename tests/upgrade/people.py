"""What the people of an installation see and do, through its pages and its API alone."""

import hashlib
import io
import json
import re

import openpyxl
from bs4 import BeautifulSoup

from tests.e2e.service import Session

JOBS = "/admin/jobs/job"
LISTS = "/admin/masterdata/masterdatalist"
HISTORIES = {
    "input-formats": "/admin/files/inputformat",
    "output-formats": "/admin/files/outputformat",
    "projects": "/admin/jobs/project",
    "lists": LISTS,
}


def sign_in(url, username, password):
    session = Session(url)
    session.get("/admin/login/")
    assert session.post("/admin/login/", username=username, password=password).url.endswith("/admin/")
    return session


def page(session, path):
    return BeautifulSoup(session.get(path), "lxml")


def words(element):
    return " ".join(element.get_text(" ").split())


def table(session, path, rows):
    return [[words(cell) for cell in row.select("th, td")] for row in page(session, path).select(rows)]


def links(session, path, pattern):
    return sorted({link["href"] for link in page(session, path).select("a[href]") if re.search(pattern, link["href"])})


def values(name, content):
    """A workbook by its cells, Parquet by its checksum, and any other file byte for byte."""
    if name.endswith(".xlsx"):
        return [[list(row) for row in sheet.values] for sheet in openpyxl.load_workbook(io.BytesIO(content))]
    return checksum(content) if name.endswith(".parquet") else content.decode("latin-1")


def checksum(content):
    return hashlib.sha256(content).hexdigest()


class Review:
    """A job's review page, used as its script uses it. Rows go by the numbers that the supplier sees."""

    def __init__(self, session, job):
        self.session, self.job, self.path = session, job, f"{JOBS}/{job}/review/"

    def post(self, action, **fields):
        state = page(self.session, self.path).select_one("#review")
        fields |= {"seen": state["data-seen"], "result": state["data-result"]}
        answer = json.loads(self.session.post(f"{self.path}{action}/", **fields).text)
        assert "error" not in answer, answer
        return answer

    def ask(self, action, query="", **fields):
        errand = self.post(action, **fields)
        assert self.session.outcome(errand["id"]) == "done"
        return {"id": errand["id"], **json.loads(self.session.get(errand["answer"] + query))}

    def _row(self, number):
        return page(self.session, self.path).select_one(f'#rows tr[data-place$="ow {number}"]')

    def fix(self, number, value, remember=False, **fields):
        row = self._row(number)
        fields |= {"row": row["data-row"], "cell": row.select_one("[data-faulty]")["data-cell"], "value": value}
        if remember:
            fields["remember_from"] = self.ask("preview_fix", **fields)["id"]
        self.post("fix", **fields)

    def drop(self, number):
        self.post("drop_row", row=self._row(number)["data-row"])

    def undo(self, value):
        log = page(self.session, self.path).select("#log tbody tr")
        self.post("undo", correction=next(row for row in log if value in words(row)).button["data-correction"])

    def apply(self):
        assert self.session.outcome(self.post("apply")["id"]) == "done"

    def explain(self, sku, column):
        rows = page(self.session, f"{JOBS}/{self.job}/change/").select(".sdm-rows-output tr[data-row]")
        row = next(row for row in rows if words(row.td) == sku)
        return words(BeautifulSoup(self.ask("explain", f"?column={column}", row=row["data-row"])["html"], "lxml"))
