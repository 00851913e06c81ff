"""Starting a project from a layout, turning a project into a supplier, and the demo's suppliers."""

import pytest

from imports.configuration.steps import steps_of
from imports.files.models import InputFormat
from imports.jobs.models import Job
from imports.projects.history import PROJECTS
from imports.projects.models import Project
from imports.suppliers.models import Supplier
from sdm import demo
from tests.admin.setting_up import SetUp, articles, as_file, job_at
from tests.admin.suppliers import waiting
from tests.engine.helpers import workbook
from tests.worker import run_here

LAYOUT = "/admin/jobs/project/layout/"
EXPORT = "Artikelnummer;Bezeichnung;EAN;EK;Währung;Einheit\r\n"
EXPORT += "0071;Tür;4006381333931;12,5;EUR;Stk\r\n0072;Riegel;;3,25;EUR;m\r\n"


def from_export(client, content):
    started = client.post(LAYOUT, {"name": "ERP (live)", "file": as_file(content)})
    assert job_at(started).status == "done"
    form = client.get(started.url).context["form"]
    values = {name: field.initial or "string" for name, field in form.fields.items() if field.initial is not False}
    assert client.post(started.url, values).status_code == 302
    assert "already been created" in client.post(started.url, values).text
    return Project.objects.get()


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-8"])
def test_a_layout_from_an_export_writes_that_same_file(client_as, make_job, encoding):
    client = client_as("manager")
    project = from_export(client, EXPORT.encode(encoding))
    assert (project.key, [guard["column"] for guard in project.guards]) == (
        ["Artikelnummer"],
        ["EK", "Währung", "Einheit"],
    )
    job = make_job(project, EXPORT.replace("12,5", "12.50").replace("3,25", "3.25").encode())
    written = client.get(f"/admin/jobs/job/{job.pk}/download/{project.output_formats.get().name}.csv/").getvalue()
    assert written.splitlines() == EXPORT.encode(encoding).splitlines()
    supplier = SetUp(client, "Item no,Cost\nA1,2.50\n", name="Acme", project=project.pk).finish(EK="Cost").supplier
    assert articles(supplier, "Artikelnummer", "EK", "EAN") == [["A1", "2.5", ""]]


def test_a_layout_from_a_workbook_writes_its_sheet(client_as):
    project = from_export(client_as("manager"), workbook(Import=[["SKU", "Price"], ["A1", 2.5]]))
    output = project.output_formats.get()
    assert (output.file_type, output.params["sheet_name"]) == ("xlsx", "Import")
    assert [field["type"] for field in steps_of(project)[0]["fields"]] == ["string", "number"]


def test_the_ready_made_layout_needs_no_file(client_as):
    assert client_as("manager").post(LAYOUT, {"name": "Range"}).status_code == 302
    assert Project.objects.get(name="Range").key == ["sku"]


def test_a_project_with_its_format_becomes_a_supplier(client_as, organization, make_project, make_job):
    InputFormat.objects.create(
        organization=organization, name="Volta", file_type="csv", params={"columns": [{"name": "Nr"}, None]}
    )
    price = {"name": "price", "from": "Liste", "exceptions": [{"format": "Volta", "from": "Netto"}]}
    typed = {"type": "normalization", "fields": [{"name": "price", "type": "number"}]}
    project = make_project({"type": "mapping", "fields": [{"name": "sku", "from": "Nr"}, price]}, typed)
    content, before, client = b"Nr;Liste;Netto\nA1;3,00;2,50\n", PROJECTS.of(project), client_as("manager")
    make_job(project, content)
    address = f"/admin/jobs/project/{project.pk}/as-supplier/"
    initial = client.get(address).context["form"].initial
    supplier = job_at(
        client.post(address, initial | {"input_format": initial["input_format"].pk, "layout": 0})
    ).supplier
    assert articles(supplier, "sku", "price") == [["A1", "2.5"]]
    assert (steps_of(supplier.project), supplier.project.guards[0]["column"]) == ([typed], "price")
    assert (PROJECTS.of(project), make_job(project, content).report["format"]) == (before, "Volta")


def test_the_demo_has_three_suppliers_a_held_price_and_a_shared_gtin(db):
    demo.load()
    jobs = [run_here(job) for job in Job.objects.filter(kind="delivery").order_by("pk")]
    assert [job.status for job in jobs] == ["done", "review", "done", "done", "done", "done"]
    assert [(row["old"], row["new"]) for row in waiting(jobs[1])] == [("0.5785", "57.85")]
    brenner, _, norfield = (articles(each, "gtin", "price", "stock")[0] for each in Supplier.objects.all())
    assert (brenner, norfield) == ([norfield[0], "0.5785", ""], [brenner[0], "0.61", "4900"])
