"""A supplier at work through a link, and a project that computes what no supplier may see."""

from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from lxml import html
from openpyxl import load_workbook

from imports.deliveries.links.tokens import issue
from imports.jobs.models import Job
from tests.worker import run_here

FIELDS = {
    "type": "normalization",
    "fields": [
        {"name": "sku", "requirement_level": "required"},
        {"name": "title", "rules": [{"name": "max_length", "threshold": 30}]},
        {
            "name": "price",
            "type": "number",
            "requirement_level": "required",
            "rules": [{"name": "min_value", "threshold": 1}],
        },
        {"name": "unit", "type": "select", "options": ["PCE", "MTR", "=a, b"]},
    ],
}
GERMAN = {
    "type": "mapping",
    "fields": [{"name": "sku", "from": "Nr"}, {"name": "title", "from": "Text"}, {"name": "price", "from": "Preis"}],
}


def work():
    for job in Job.objects.filter(status="queued").order_by("pk"):
        run_here(job)


def saved(book):
    book.save(content := BytesIO())
    return content.getvalue()


def texts_in(book):
    cells = [cell for sheet in book for row in sheet for cell in row]
    return " ".join([*(str(cell.value) for cell in cells), *(cell.comment.text for cell in cells if cell.comment)])


class Guest:
    def __init__(self, supplier):
        self.supplier, self.client = supplier, Client(enforce_csrf_checks=True)
        self.link, self.path = issue(supplier)

    def get(self, ending=""):
        return self.client.get(f"{self.path}{ending}")

    def send(self, content, name="preise.csv", to=""):
        file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
        return self.client.post(self.path + to, {"file": file})

    def deliver(self, content, name="preise.csv"):
        answer = self.send(content, name)
        assert answer.status_code == 302, self.text(answer)
        work()
        return Job.objects.get(pk=answer.url.split("/")[3])

    def text(self, response):
        return " ".join(html.fromstring(response.content).text_content().split())

    def reads(self, job):
        return self.text(self.get(f"{job.pk}/"))

    def page(self, job):
        return html.fromstring(self.get(f"{job.pk}/").content)

    def reasons(self, job):
        return [reason.text for reason in self.page(job).find_class("reason")]

    def form(self, job, changes):
        """`changes` go by the value that a cell shows."""
        fields = dict(self.page(job).forms[-1].form_values())
        return {name: changes.get(value, value) if ":" in name else value for name, value in fields.items()}

    def submit(self, job, form):
        return self.client.post(f"{self.path}{job.pk}/", form)

    def correct(self, job, changes):
        assert self.submit(job, self.form(job, changes)).status_code == 302
        work()
        job.refresh_from_db()

    def workbook(self, job=None):
        return load_workbook(BytesIO(self.get(f"{job.pk}/rows.xlsx" if job else "template.xlsx").content))

    def fill_in(self, *rows):
        book = self.workbook()
        headings = [cell.value for cell in book.active[1]]
        for row in rows:
            assert set(row) <= set(headings)
            book.active.append([row.get(heading) for heading in headings])
        return self.deliver(saved(book), "template.xlsx")
