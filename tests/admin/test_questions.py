"""Questions on a job's page: answering, keeping, and what a kept answer must leave alone."""

import re

import pytest

from imports.configuration.models import Revision
from imports.files.models import InputFormat, OutputFormat
from imports.jobs.models import Job
from tests.admin.lists import add_list, deliver, live_rows
from tests.admin.test_wizard import JOBS, output
from tests.engine.helpers import workbook
from tests.worker import run_here
from transformations.messages.message import Message
from transformations.ready_made import ready_made_formats

PRICE = {"type": "normalization", "fields": [{"name": "price", "type": "number"}]}
DOUBTFUL = b"sku;name;price\nA;Nut;1.299\nB;Bolt;15\n"
HEADLESS = b"10001;Schraube;1,50\n10002;Mutter;0,20\n10003;Scheibe;0,05\n10004;Nagel;0,15\n"
HEADINGS = b"sku;name;price\nScrews;;\nA1;Nut;1,5\nA2;Bolt;2,5\nTools;;\nA3;Saw;3,5\nA4;Axe;4,5\n"


def post(client, job, *values, **fields):
    asked = fields.pop("asked", None) or re.search(r'name="asked" value="(\w+)"', page(client, job))[1]
    for number, (question, value) in enumerate(zip(job.report["questions"], values, strict=False)):
        fields[f"answer-{number}"] = [each["value"] for each in question["answers"]].index(value)
    return client.post(f"{JOBS}{job.pk}/answers/", {"asked": asked, **fields}, follow=True)


def answer(client, job, *values, **fields):
    post(client, job, *values, **fields)
    return run_here(job.retries.get())


def page(client, job):
    return client.get(job.get_absolute_url()).text


@pytest.fixture
def manager(client_as):
    return client_as("manager")


@pytest.fixture
def project(make_project):
    return make_project(PRICE)


def test_a_member_answers_for_one_run_and_cannot_keep(client_as, project, make_job):
    member, job = client_as("member"), make_job(project, DOUBTFUL)
    assert "1.299 → 1299" in page(member, job) and 'name="keep"' not in page(member, job)
    assert f"{job.get_absolute_url()}#questions" in member.get("/admin/").text
    assert post(member, job, ",", keep="on").status_code == 403
    successor = answer(member, job, ",")
    assert output(member, successor)[1:] == ["A,Nut,1299", "B,Bolt,15"]
    job.refresh_from_db()
    assert job.status == "cancelled" and f"job {successor.pk}</a>" in page(member, job)
    assert make_job(project, DOUBTFUL).report["questions"]


@pytest.mark.parametrize(
    ("content", "value", "first_row"),
    [
        (DOUBTFUL, ",", "A,Nut,1299"),
        (HEADLESS, False, '10001,Schraube,"1,50"'),
        (HEADINGS, "fill_down", "A1,Nut,1.5,Screws"),
    ],
)
def test_a_kept_answer_is_not_asked_again(manager, make_project, make_job, content, value, first_row):
    project = make_project() if content == HEADLESS else make_project(PRICE)
    successor = answer(manager, make_job(project, content), value, keep="on")
    for job in (successor, make_job(project, content)):
        assert (job.status, job.report["format"], output(manager, job)[1]) == ("done", "Prices", first_row)
    assert Revision.objects.filter(way=Message("way.answered"), author=manager.user.username).count() == 1
    assert make_job(project, b"code;label;price\nA;Nut;1.299\nB;Bolt;15\n").report["format"] is None


def test_a_double_click_makes_one_job_and_a_colleague_is_told(manager, client_as, project, make_job):
    job = make_job(project, DOUBTFUL)
    asked = re.search(r'name="asked" value="(\w+)"', page(manager, job))[1]
    first, second = (post(manager, job, ",", keep="on", asked=asked) for _ in range(2))
    assert first.redirect_chain == second.redirect_chain
    assert "has already answered" in post(client_as("it"), job, ".", keep="on", asked=asked).text
    assert (job.retries.count(), InputFormat.objects.get().params["decimal_separator"]) == (1, ",")


def test_two_waiting_jobs_share_one_format_and_cannot_overwrite_it(manager, project, make_job):
    first, second = make_job(project, DOUBTFUL), make_job(project, DOUBTFUL)
    answer(manager, first, ",", keep="on")
    assert "someone has kept the answer" in post(manager, second, ".", keep="on").text
    assert answer(manager, second, ",", keep="on").status == "done"
    assert InputFormat.objects.get().params["decimal_separator"] == ","


def test_corrections_are_not_lost_untold(manager, project, make_job):
    job = make_job(project, DOUBTFUL)
    manager.post(f"{JOBS}{job.pk}/review/drop_row/", {"row": 0, "seen": 0})
    assert "has 1 correction" in post(manager, job, ",").text
    assert answer(manager, job, ",", corrections=1).rows_output == 2


def test_accepting_does_not_pass_over_a_question(manager, project, make_job):
    job = make_job(project, DOUBTFUL)
    assert "has an open question" in manager.post(f"{JOBS}{job.pk}/accept/", follow=True).text
    assert "A question was left unanswered" in manager.post(f"{JOBS}{job.pk}/accept_unanswered/", follow=True).text
    assert Job.objects.get().status == "done"


def test_each_sheet_keeps_its_own_answer(manager, organization, project, make_job):
    sheets = [{"name": name, "columns": [{"name": "sku"}, {"name": "price"}]} for name in ("DE", "UK")]
    InputFormat.objects.create(organization=organization, name="Two", params={"sheets": sheets})
    content = workbook(DE=[["sku", "price"], ["A", "1.299"]], UK=[["sku", "price"], ["B", "1.299"]])
    answer(manager, make_job(project, content, "two.xlsx"), ",", ".", keep="on")
    assert output(manager, make_job(project, content, "two.xlsx"))[1:] == ["A,1299", "B,1.299"]


def test_a_format_for_any_csv_file_gets_a_copy_for_this_supplier(manager, organization, project, make_job):
    shared = InputFormat.objects.create(organization=organization, name="Any", file_type="csv", params={})
    answer(manager, make_job(project, DOUBTFUL), ",", keep="on")
    assert output(manager, make_job(project, DOUBTFUL))[1] == "A,Nut,1299"
    other = make_job(project, b"code;label;price\nA;Nut;1.299\nB;Bolt;15\n")
    assert (other.report["format"], len(other.report["questions"])) == (shared.name, 1)


def bmecat(supplier):
    header = f"<HEADER><SUPPLIER><SUPPLIER_NAME>{supplier}</SUPPLIER_NAME></SUPPLIER></HEADER>" if supplier else ""
    articles = "".join(
        f"<ARTICLE><SUPPLIER_AID>{n}</SUPPLIER_AID><ARTICLE_DETAILS><DESCRIPTION_SHORT>{title}</DESCRIPTION_SHORT>"
        "</ARTICLE_DETAILS></ARTICLE>"
        for n, title in enumerate(["CÃ¢ble", "Nut"])
    )
    return f'<BMECAT version="1.2">{header}<T_NEW_CATALOG>{articles}</T_NEW_CATALOG></BMECAT>'.encode()


def test_a_ready_made_format_is_never_changed_for_everyone(manager, organization, make_project, make_job):
    ready, project = ready_made_formats()["bmecat-1-2"], make_project()
    shared = InputFormat.objects.create(organization=organization, **ready)
    answer(manager, make_job(project, bmecat("Acme"), "acme.xml"), "repair", keep="on")
    assert "Câble" in output(manager, make_job(project, bmecat("Acme"), "acme.xml"))[1]
    assert make_job(project, bmecat("Other"), "other.xml").report["questions"]
    nameless = make_job(project, bmecat(""), "nameless.xml")
    assert "holds for this run only" in page(manager, nameless)
    assert answer(manager, nameless, "repair", keep="on").status == "done"
    shared.refresh_from_db()
    assert (shared.params, InputFormat.objects.count()) == (ready["params"], 2)


def test_an_answer_about_a_field_is_kept_in_the_project(manager, organization, make_project, make_job):
    project, content = make_project(), b"sku,price\nA,12.5\n"
    params = {"separator": ";", "decimal_separator": ","}
    project.output_formats.add(OutputFormat.objects.create(organization=organization, name="ERP", params=params))
    answer(manager, make_job(project, content), "number", keep="on")
    assert [step.as_json() for step in project.steps.all()] == [PRICE]
    assert make_job(project, content).status == "done"


def test_a_list_keeps_its_answer_and_an_old_delivery_cannot_overwrite_a_newer(manager, organization):
    master_list = add_list(organization, config={"columns": {"article_id1": "sku", "description": "name"}})
    older, newer = deliver(master_list, HEADINGS.decode()), deliver(master_list, HEADINGS.decode())
    assert "has had a later delivery" in post(manager, older, "skip").text
    assert answer(manager, newer, "skip", keep="on").status == "done"
    assert deliver(master_list, HEADINGS.decode().replace("Axe", "Adze")).status == "done"
    assert [row[:2] for row in live_rows(master_list)][-1] == ["A4", "Adze"]


def test_the_page_says_why_its_format_was_chosen(manager, organization, project, make_job):
    for name, column in [*((f"Far {n}", "other") for n in range(5)), ("First", "sku"), ("Second", "name")]:
        params = {"columns": [{"name": column}, None]}
        InputFormat.objects.create(organization=organization, name=name, file_type="csv", params=params)
    text = page(manager, make_job(project, DOUBTFUL))
    assert "The file has the columns &quot;sku&quot;" in text and "also fits: <strong>Second" in text
    assert "<summary>2 more</summary>" in text


def test_the_admins_csv_is_marked_for_excel(manager, project, make_job):
    job = make_job(project, "sku,price\nSäge,1\n".encode())
    assert manager.get(f"{JOBS}{job.pk}/download/output.csv/").getvalue().startswith(b"\xef\xbb\xbfsku")


def test_several_answers_go_into_one_new_format(manager, make_project, make_job):
    project = make_project({"type": "normalization", "fields": [*PRICE["fields"], {"name": "valid", "type": "date"}]})
    content = b"sku;price;valid\nA;1.299;04/03/2027\n"
    answer(manager, make_job(project, content), ",", "day_first", keep="on")
    assert output(manager, make_job(project, content))[1:] == ["A,1299,2027-03-04"]
    assert InputFormat.objects.count() == 1
