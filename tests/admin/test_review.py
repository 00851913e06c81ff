"""Correcting rejected rows, alone and with others, and explaining cells."""

import io
from datetime import timedelta

import openpyxl
import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from imports.files import storage
from imports.files.models import InputFormat
from imports.jobs.expiry import delete_expired_jobs
from imports.jobs.models import Job
from imports.review import views
from tests.admin.lists import add_list, deliver
from tests.admin.reviewing import Reviewer
from tests.worker import run_here

DOUBLED = {"name": "price", "from": "Preis", "transformations": [{"name": "multiply", "factor": 2}]}
PRICE = {"name": "price", "type": "number", "rules": [{"name": "max_value", "threshold": 5000}]}
STEPS = [{"type": "mapping", "fields": [{"name": "sku"}, DOUBLED]}, {"type": "normalization", "fields": [PRICE]}]
CONTENT = b"sku;Preis\nA;1.25\nB;n/a\nC;9000\nD;n/a\nE;1;2\nF;n/a\n"


@pytest.fixture
def job(make_project, make_job):
    return make_job(make_project(*STEPS), CONTENT)


@pytest.fixture
def anna(client_as, job):
    return Reviewer(client_as("member", name="anna"), job)


@pytest.fixture
def ben(client_as, job):
    return Reviewer(client_as("member", name="ben"), job)


def accept(reviewer):
    return reviewer.client.post(f"/admin/jobs/job/{reviewer.job.pk}/accept/", follow=True).text


def test_rows_are_shown_by_cause(anna):
    causes = anna.page["causes"]
    assert [cause["count"] for cause in causes] == [3, 1, 1]
    assert [row.number for row in anna.look(cause=causes[0]["key"]).page["rows"]] == [3, 5, 7]
    assert len(anna.look(cause="gone", rows="x", log="-1").page["rows"]) == 5


def test_a_page_that_is_made_as_the_corrections_are_applied_goes_on_to_the_new_result(anna, monkeypatch):
    anna.fix(4, "2,5")
    replay, state_of = anna.start_replay(), views.review_state
    with monkeypatch.context() as patched:
        patched.setattr(views, "review_state", lambda job: run_here(replay) and state_of(job))
        assert 'id="replay"' in anna.look().text
    assert 'id="replay"' not in anna.look().text


def test_fixes_are_transformed_once_however_often_they_are_applied(anna, job):
    job.project.steps.all().delete()  # the frozen plan counts
    assert anna.fix(4, "2,5") == {"message": "Fixed 1 row."}
    assert anna.output() == ["A,2.5"]
    assert "1 correction is not in the output yet" in anna.client.get(job.get_absolute_url()).text
    assert anna.apply().output() == ["A,2.5", "C,5"]
    anna.fix(3, "7", everywhere=True), anna.drop(6)
    assert anna.apply().output() == ["A,2.5", "B,14", "C,5", "D,14", "F,14"]
    assert (job.status, job.rows_read, job.rows_output, job.rows_rejected, job.rows_filtered) == ("done", 6, 5, 0, 1)
    assert [(made.author, made.row_count) for made in job.corrections.all()] == [("anna", 1), ("anna", 3), ("anna", 1)]


def test_fixing_or_dropping_all_spares_rows_that_have_their_own_fix(anna):
    anna.fix(3, "1")
    assert anna.look().fix(5, "2", everywhere=True) == {"message": "Fixed 2 rows."}
    anna.post("undo", correction=anna.look().page["seen"])
    assert anna.post("drop_cause", cause=anna.page["causes"][0]["key"]).json() == {"message": "Dropped 2 rows."}
    assert anna.apply().output() == ["A,2.5", "B,2"]


def test_the_preview_starts_from_the_suppliers_value_even_after_a_fix_that_did_not_help(anna):
    assert ">42<" in anna.preview(4, "21")["html"]
    assert "&quot;8000&quot; is not a number of at most" in anna.preview(4, "4000")["html"]
    anna.fix(4, "4000")
    assert 'data-supplied="9000" data-value="4000"' in anna.apply().text
    anna.fix(4, "40")
    assert anna.apply().output() == ["A,2.5", "C,80"]


def test_two_people_lose_nothing_and_are_told_of_the_same_cell(anna, ben, job):
    anna.fix(3, "1"), ben.fix(4, "2")
    conflict = ben.fix(3, "5")
    assert conflict["error"] == 'Meanwhile, anna changed "n/a" to "1".'
    assert "anna changed" in ben.drop(3)["error"]
    assert "message" in ben.fix(3, "5", seen=conflict["seen"])
    ben.drop(5)
    assert "ben dropped this row" in anna.fix(5, "9")["error"]
    assert ben.apply().output() == ["A,2.5", "B,10", "C,4"]
    assert 'ben changed "n/a" to "5", and that is applied' in anna.fix(3, "6")["error"]
    assert "have changed" in anna.post("drop_cause", cause=anna.page["causes"][0]["key"]).json()["error"]
    assert job.corrections.count() == 4


def test_what_is_corrected_or_undone_during_a_replay_waits_for_the_next(anna, ben, job):
    anna.fix(3, "1"), anna.fix(4, "2")
    replay = anna.start_replay()
    ben.fix(5, "3"), ben.post("undo", correction=job.corrections.first().pk)
    assert "being applied right now" in ben.post("apply").json()["error"]
    run_here(replay)
    assert (ben.output(), ben.look().page["review"]["waiting"]) == (["A,2.5", "B,2", "C,4"], 2)
    assert ben.apply().output() == ["A,2.5", "C,4", "D,6"]


def test_accepting_never_loses_a_correction_and_closes_the_review(anna, job):
    anna.fix(3, "1")
    assert "not in the output yet. Apply them" in accept(anna)
    anna.apply()
    assert "Accepted" in accept(anna)
    assert anna.fix(4, "1") == {"error": "This job is not open for corrections."}


def test_a_failed_replay_keeps_the_result_and_the_corrections(anna, job, monkeypatch):
    anna.fix(3, "1")
    move_in = storage.move_all_in

    def fill_up(names):
        move_in(names)
        raise OSError(28, "full")

    with monkeypatch.context() as patched:
        patched.setattr(storage, "move_all_in", fill_up)
        assert run_here(anna.start_replay()).status == "failed"
    assert "No space left on device" in anna.look().text
    assert (anna.output(), len(default_storage.listdir(f"jobs/{job.pk}")[0])) == (["A,2.5"], 1)
    assert anna.apply().output() == ["A,2.5", "B,2"]


def test_a_new_result_has_new_workbooks_and_outlives_its_replay(anna, job):
    for number, rows_before in ((3, 2), (4, 3), (5, 4)):
        assert openpyxl.load_workbook(io.BytesIO(anna.download("output.xlsx"))).active.max_row == rows_before
        anna.fix(number, "1"), anna.apply()
    job.follow_ups.update(created_at=timezone.now() - timedelta(days=2))
    delete_expired_jobs()
    assert (Job.objects.exclude(kind="workbook").count(), len(default_storage.listdir(f"jobs/{job.pk}")[0])) == (1, 2)
    anna.look().fix(7, "1")
    assert len(anna.apply().output()) == 5


def test_a_fix_that_makes_a_good_row_a_repeat_says_so(client_as, make_project, make_job):
    sku = {"name": "sku", "requirement_level": "required", "rules": [{"name": "unique"}]}
    job = make_job(make_project({"type": "normalization", "fields": [sku]}), b"sku,n\n,1\nA,2\n")
    anna = Reviewer(client_as("member"), job)
    anna.fix(2, "A")
    assert "not rejected before. 1 in all: row 3" in anna.apply().text
    assert "Whether this repeats another row" in anna.preview(3, "B")["html"]


def test_all_with_this_value_means_the_suppliers_value(anna):
    anna.fix(3, "9000"), anna.fix(5, "9000"), anna.apply()
    assert anna.fix(4, "1", everywhere=True) == {"message": "Fixed 1 row."}
    assert anna.look().fix(3, "2", everywhere=True) == {"message": "Fixed 2 rows."}
    assert anna.apply().output() == ["A,2.5", "B,4", "C,2", "D,4"]


def test_pivoted_xml_is_corrected_and_explained(client_as, organization, make_project, make_job):
    columns = [{"path": ["sku"]}, {"path": ["f"], "name_from": ["n"], "value_from": ["v"]}]
    params = {"sources": [{"root_paths": [["item"]], "columns": columns}]}
    InputFormat.objects.create(organization=organization, name="Items", file_type="xml", params=params)
    content = b"<all>\n<item><sku>A</sku><f><n>price</n><v>ask</v></f></item></all>"
    anna = Reviewer(client_as("member"), make_job(make_project(STEPS[1]), content, "items.xml"))
    anna.fix(2, "3")
    assert anna.apply().output() == ["A,3"]
    assert ">ask<" in anna.ask("explain", "?column=1", row=0)["html"]


def test_a_cell_is_explained_with_its_correction(anna, client_as, job):
    anna.fix(3, "<b>7"), anna.apply(), anna.fix(3, "7"), anna.apply()
    viewer = Reviewer(client_as("viewer"), job)
    answer = viewer.ask("explain", "?column=1", row=1)
    for expected in ("prices.csv", "Row 3, column “Preis”", ">n/a<", "Corrected to “7” by anna", ">14<"):
        assert expected in answer["html"]
    assert "<b>7" not in viewer.text
    assert viewer.post("explain", row=1).json()["id"] == answer["id"]
    assert viewer.ask("explain", row=2)["error"] == "This row is not in the output."


def test_viewers_only_look_and_other_organizations_see_nothing(anna, job, client_as, other_organization):
    viewer, stranger = Reviewer(client_as("viewer"), job), client_as("admin", other_organization)
    assert "data-cell" not in viewer.text
    for action in ("fix", "drop_row", "drop_cause", "undo", "apply", "preview_fix"):
        assert viewer.post(action).status_code == 403
        assert stranger.post(f"{anna.url}{action}/").status_code == 404
    for page in ("", f"answer/{anna.preview(3, '1')['id']}/"):
        assert stranger.get(anna.url + page).status_code == 404
    assert stranger.post(f"{anna.url}explain/").status_code == 404


def test_bad_requests_change_nothing(anna, job):
    assert anna.post("fix", row="9" * 30, cell="x").status_code == 400
    assert anna.post("fix", **anna.cell(3), value="a\0").status_code == 400
    assert "error" in anna.fix(6, "1")  # it could not be split into cells
    for action, fields in {"drop_row": {"row": 0}, "drop_cause": {"cause": "x"}, "undo": {"correction": 9}}.items():
        assert "error" in anna.post(action, **fields).json()
    assert anna.post("apply").json() == {"error": "No corrections are waiting."}
    preview = f"/admin/jobs/job/{anna.preview(3, '1')['id']}/"
    assert anna.client.get(f"{preview}download/output.csv/").status_code == 404
    assert anna.client.post(f"{preview}retry/", follow=True).status_code == 200
    assert (job.corrections.count(), Job.objects.count()) == (0, 2)


def test_the_page_takes_no_more_queries_with_more_corrections(anna):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            anna.look()
        return len(captured)

    before = queries()
    anna.fix(3, "1"), anna.fix(4, "1"), anna.drop(5)
    assert queries() == before


def test_a_lists_rejected_rows_are_shown_and_its_cells_explained(client_as, organization):
    job = deliver(add_list(organization), "article_id1,description\n1,bolt\n2,nut,M8\n")
    manager = Reviewer(client_as("manager"), job)
    assert [row.number for row in manager.page["rows"]] == [3]
    assert "Row 2, column “description”" in manager.ask("explain", "?column=1", row=0)["html"]


def test_a_rule_over_two_cells_is_mended_in_the_one_that_it_does_not_blame(client_as, make_project, make_job):
    renamed = [{"name": "sku"}, {"name": "net"}, {"name": "gross", "value_from": "Brutto"}]
    gross = {"name": "gross", "type": "number", "transformations": [{"name": "multiply", "factor": 2}]}
    net = {"name": "net", "type": "number", "rules": [{"name": "expression", "expression": "net <= gross"}]}
    project = make_project({"type": "normalization", "fields": [gross, net]})
    InputFormat.objects.create(
        organization=project.organization, name="Renames", file_type="csv", params={"columns": renamed}
    )
    anna = Reviewer(client_as("manager"), make_job(project, b"sku;net;Brutto\nA;10;1\nB;10;1\n"))
    row = anna.cell(2)["row"]
    others = {cell.fault.column: cell.key for cell in anna.look(open=row).page["other_cells"]}
    assert list(others) == ["sku", "gross"]
    cell = {"row": row, "cell": others["gross"]}
    assert "Still rejected" in anna.ask("preview_fix", **cell, value="2")["html"]
    preview = anna.ask("preview_fix", **cell, value="6")
    assert (">12<" in preview["html"], preview["remembered"]) == (True, None)
    assert anna.post("fix", **cell, value="6", everywhere=True).json() == {"message": "Fixed 1 row."}
    assert [(cell.supplied, cell.is_faulty) for cell in anna.look().page["rows"][0].cells] == [
        ("10", True),
        ("1", False),
    ]
    assert anna.apply().output() == ["A,10,12"]
