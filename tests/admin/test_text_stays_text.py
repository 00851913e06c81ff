"""Whatever a file, a name or a request holds, it stays text, and no route answers it with a crash."""

import csv
import io
import json
import logging
import re
from pathlib import Path

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from imports.accounts.models import User
from imports.jobs.models import Job
from tests.admin.tenant import NUMBERS, Tenant
from tests.admin.walking import Call, Visitor, calls_on
from tests.worker import run_here

MARKUP = "=x\"x-mark '<x-mark>"  # short enough for a sheet's name
# In a workbook, _x0000_ is a NUL and _xD800_ is half of a character.
IN_FILES = f"{MARKUP}\r\nX-Mark: 1\\..\\_x0000__xD800_\u202e"
RAW = re.compile(r"""<x-mark|x"x-mark|x-mark '(?!\\u003C)""")  # an apostrophe is harmless in a script's JSON

HUGE = "9" * 30
ODD_TEXT = [f"{MARKUP}\r\n\0", HUGE]
ODD_JSON = ["a\0b", "\ud800", int(HUGE), ["\ud800\0"], [int(HUGE)]]
# Those that Django's admin and our own pages read, besides the ids in Tenant.queries().
QUERY_NAMES = {
    "job_changelist": ["p", "o", "id__in", "status__exact", "created_at__gte", "name__regex", "report__has_key"],
    "job_change": ["output", "rejected"],
    "key_change": ["_to_field", "_changelist_filters"],
    "key_add": ["organization", "name"],
    "project_history": ["page"],
    "_review": ["rows", "log", "cause"],
    "records": ["q", "search", "partition", "page", "page_size", "description"],
    "catalogue": ["q", "field", "value", "page"],
    "catalogue_download": ["output", "since", "job"],
    "export": ["output", "since"],
    "list_changes": ["kind", "page"],
    "held_changes": ["field", "lowest", "bar", "page"],
    "supplier_changelist": ["state", "o"],
    "login": ["next"],
}


def crashes(visitor, calls):
    for call in calls:
        outcome = visitor.make(call)
        if outcome.status >= 500:
            yield f"{call}: {outcome.headers['messages']}"
        elif "html" in outcome.headers.get("Content-Type", "") and RAW.search(outcome.body.decode()):
            yield f"{call}: not escaped"


def test_names_and_cells_are_inert_everywhere(db, settings, caplog):
    caplog.set_level(logging.INFO)
    tenant = Tenant("odd", MARKUP, IN_FILES)
    visitor, shown_by, downloads = Visitor(tenant.user, tenant.organization), set(), {}
    calls = calls_on(tenant)
    calls += [call.with_parameter("extension", "xlsx") for call in calls if "extension" in call.parameters]
    names = ["rejected.xlsx", "output.csv", "output.xlsx", "odd.csv"]
    calls += [call.with_parameter("name", name) for call in calls if "name" in call.parameters for name in names]
    for call in calls:
        outcome = visitor.make(call)
        assert outcome.status < 500, (str(call), outcome.headers)
        is_prepared = call.path.rstrip("/").endswith(".xlsx") or call.route in ("catalogue_download", "project-export")
        writes_a_file = is_prepared and outcome.written == {"jobs_job", "jobs_event"}
        assert call.method != "GET" or not outcome.written or writes_a_file, str(call)
        text, content_type = outcome.body.decode(errors="replace"), outcome.headers.get("Content-Type", "")
        if text.startswith('{"html"'):
            text, content_type = json.loads(text)["html"], "text/html"
        assert outcome.headers["X-Content-Type-Options"] == "nosniff"
        if "html" in content_type:
            assert not RAW.search(text), str(call)
            shown_by |= {call.route} if "&lt;x-mark" in text else set()
        if disposition := outcome.headers.get("Content-Disposition", "").removeprefix("inline"):
            assert disposition.isascii() and disposition.isprintable(), str(call)
            downloads[call.path] = outcome.body

    assert shown_by >= {"index", "jobs_job_change", "jobs_job_review", "jobs_job_answer", "jobs_job_dry_run_result"}
    assert shown_by >= {"catalogue", "catalogue_article", "catalogue_overlaps", "catalogue_export"}
    assert shown_by >= {"jobs_job_held_changes", "suppliers_supplier_recompute", "suppliers_supplier_changes"}
    spreadsheets = {path: body for path, body in downloads.items() if re.search(r"\.(csv|xlsx)/?$", path)}
    assert len(spreadsheets) == 13
    for path, body in spreadsheets.items():
        cells = list(cells_of(path, body))
        assert any("x-mark" in text for text, _ in cells), path
        assert not any(is_formula for _, is_formula in cells), path
    stored = [path.relative_to(settings.MEDIA_ROOT).as_posix() for path in Path(settings.MEDIA_ROOT).rglob("*")]
    assert stored and all(re.fullmatch(r"[\w/.-]+", path) for path in stored)
    assert f"job {tenant.failed.pk}: failed" in caplog.text
    assert "x-mark" not in caplog.text.lower()
    assert "the database refused" not in caplog.text


def cells_of(path, body):
    """Each cell's text, and whether a spreadsheet would run it."""
    if ".xlsx" in path:
        sheets = openpyxl.load_workbook(io.BytesIO(body))
        return ((str(cell.value), cell.data_type == "f") for sheet in sheets for row in sheet for cell in row)
    rows = csv.reader(io.StringIO(body.decode("utf-8-sig"), newline=""))
    return ((text, text.startswith("=")) for row in rows for text in row)


def with_odd_values(calls):
    for call in calls:
        is_json = call.path.startswith("/api/") and call.method != "GET" and "file" not in call.fields
        names = list(call.fields)
        if call.method == "GET" and not names:
            names = [name for ending, listed in QUERY_NAMES.items() if call.route.endswith(ending) for name in listed]
        yield from (call.with_field(name, value) for name in names for value in (ODD_JSON if is_json else ODD_TEXT))
        if call.method == "GET" or call.route.endswith(("restore", "revert", "move")):
            yield from (call.with_parameter(name, value) for name in call.parameters for value in ("a\0b", HUGE))


def test_no_parameter_or_field_crashes_a_route(db):
    tenant = Tenant("own")
    User.objects.filter(pk=tenant.user.pk).update(is_superuser=True)
    visitor = Visitor(tenant.user, tenant.organization)
    calls = [call for call in calls_on(tenant) if call.method in ("GET", "POST")]
    found = list(crashes(visitor, with_odd_values(calls)))
    assert not found, "\n".join(found)


def test_no_kind_of_job_crashes_a_route_that_is_meant_for_another(db):
    tenant = Tenant("own")
    calls = [call for call in calls_on(tenant) if call.method in ("GET", "POST")]
    about_a_job = [call for call in calls if re.search(r"/jobs/(job/)?([\w-]+/)?%", call.address)]
    jobs = {job.kind: job.pk for job in Job.objects.all()}
    calls = {
        str(changed := call.with_parameter(next(iter(call.parameters)), pk)): changed
        for call in about_a_job
        for pk in jobs.values()
    }
    found = list(crashes(Visitor(tenant.user, tenant.organization), calls.values()))
    assert not found, "\n".join(found)


def with_text_at_each_place(document, text):
    if isinstance(document, str):
        yield text
    elif isinstance(document, list):
        for index, item in enumerate(document):
            yield from ([*document[:index], odd, *document[index + 1 :]] for odd in with_text_at_each_place(item, text))
    elif isinstance(document, dict):
        yield {**document, text: "x"}
        for key, item in document.items():
            yield from ({**document, key: odd} for odd in with_text_at_each_place(item, text))


FIELD = {"name": "a", "from": "sku", "transformations": [{"name": "map_values", "values": {"1": "2"}}]}
DOCUMENTS = {
    ("files/inputformat", "input-formats"): {"file_type": "csv", "params": {"columns": [{"name": "sku"}]}},
    ("jobs/project", "projects"): {"steps": [{"type": "mapping", "fields": [FIELD]}], "output_formats": ["shop"]},
    ("masterdata/masterdatalist", "lists"): {
        "list_type": "articles",
        "key": ["article_id1"],
        "config": {"columns": {"article_id1": "sku"}, "file_name_patterns": ["*.csv"]},
    },
}


@pytest.mark.parametrize("text", [f"{MARKUP}\0", f"{MARKUP}\ud800"], ids=["NUL", "half a character"])
@pytest.mark.parametrize(("pages", "collection"), DOCUMENTS)
def test_a_configuration_with_odd_text_is_refused_or_can_be_shown(client_as, organization, pages, collection, text):
    client, answers = client_as("manager"), []
    document = {"name": "Plain", **DOCUMENTS[pages, collection]}
    api = Visitor(client.user, organization)
    for number, odd in enumerate([document, *with_text_at_each_place(document, text)]):
        odd = {**odd, "name": f"{number} {odd['name']}"}
        assert api.make(Call("", "POST", f"/api/v1/{collection}/", {}, odd)).status in (201, 400), odd
        form = {"organization": organization.pk, "file": SimpleUploadedFile("odd.json", json.dumps(odd).encode())}
        answers.append(client.post(f"/admin/{pages}/import/", form, follow=True))
    assert answers[0].redirect_chain, answers[0].context["form"].errors
    for answer in [*answers, client.get(f"/admin/{pages}/history/")]:
        assert answer.status_code == 200
        assert not RAW.search(answer.text)


def test_no_request_writes_a_log_entry_of_its_own(client_as):
    stream = io.StringIO()
    handler = next(handler for handler in logging.getLogger().handlers if handler.name == "console")
    before = handler.setStream(stream)
    try:
        assert client_as("viewer").get("/admin/jobs/job/", {"_to_field": "\nforged\x1b[2J\r"}).status_code == 400
    finally:
        handler.setStream(before)
    assert "forged" in stream.getvalue()
    assert not re.search("^forged|[\x1b\r]", stream.getvalue(), re.MULTILINE)


def test_a_strange_charset_brings_no_half_characters(client_as):
    assert client_as("viewer").get("/admin/jobs/job/?q=%2B2AA-", CONTENT_TYPE="x/y; charset=utf-7").status_code == 200


@pytest.mark.parametrize(
    "content",
    [b"sku,pri\0ce\n1,a\0b\n", "sku,price\n1,\ud800\n".encode("utf-16", "surrogatepass"), b"<a\0><x-mark>"],
    ids=["NUL", "half a character", "broken XML"],
)
def test_an_oddly_named_and_odd_file_is_shown_and_given_back(client_as, make_project, content):
    client, project = client_as("member"), make_project(NUMBERS)
    body = encode_multipart(BOUNDARY, {"project": project.pk, "file": SimpleUploadedFile("plain", content)})
    body = body.replace(b'filename="plain"', b"filename*=utf-8''..%2F..%2Fa%00%0D%0A%22%3Cx-mark%3E.html")
    page = client.generic("POST", "/admin/jobs/job/add/", body, MULTIPART_CONTENT).url
    job = run_here(Job.objects.get())

    assert job.fault != "system"
    assert not RAW.search(text := client.get(page).text) and "&lt;x-mark" in text
    download = client.get(f"/admin/jobs/job/{job.pk}/upload/{job.uploads[0].pk}/")
    assert download["Content-Disposition"] == r'attachment; filename="a\"<x-mark>.html"'
    assert (download["Content-Type"], download.getvalue()) == ("application/octet-stream", content)
