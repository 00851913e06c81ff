"""What the release stored opens whole, and work goes on from it. The tests that only look come first."""

import csv
import io

from tests.e2e.api import Api
from tests.e2e.service import is_listening, wait_for
from tests.sftp.clients import Sender
from tests.upgrade import stock
from tests.upgrade.people import HISTORIES, JOBS, Review, page, sign_in, table, words
from tests.upgrade.usage import BMECAT, CLEAN, STEPS, articles


def cut_to(expected, found):
    """`found` without the keys that have been added since the release."""
    if isinstance(expected, dict) and isinstance(found, dict):
        return {key: cut_to(value, found[key]) for key, value in expected.items() if key in found}
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        return [cut_to(*pair) for pair in zip(expected, found, strict=True)]
    return found


def assert_kept(expected, found):
    assert expected, "the release gave nothing to compare with"
    assert cut_to(expected, found) == expected


def output(api, job):
    return api.get(f"jobs/{job}/download/output.csv/").content.decode("latin-1")


def prices(api, job):
    return {row["sku"]: row["price"] for row in csv.DictReader(io.StringIO(output(api, job)))}


def records(api, master_list, query=""):
    found = api.get(f"lists/{master_list}/records/{query}").json()["results"]
    return {record["article_id1"]: record["gross_price"] for record in found}


def test_people_keep_their_passwords_roles_and_tokens(upgraded):
    url, known = upgraded.service.url, upgraded.known
    assert_kept(upgraded.stock["accounts"], stock.accounts(upgraded.session))
    assert b"delivery.csv" in sign_in(url, "demo-viewer", known["passwords"]["demo-viewer"]).get(f"{JOBS}/")
    viewer, revoked, rival = (Api(url, known["tokens"][name]) for name in ("demo-viewer", "demo-member", "rival-admin"))
    assert [api.status_of("GET", f"jobs/{known['clean']}/") for api in (viewer, revoked, rival)] == [200, 401, 404]
    assert viewer.status_of("POST", "projects/", json={"name": "Not allowed"}) == 403


def test_configurations_and_their_histories_are_kept(upgraded):
    upgraded.api.finished(upgraded.known["waiting"]["import"])
    expected = upgraded.stock["configuration"]
    next(each for each in expected["lists"] if each["id"] == upgraded.known["upserted"])["live_version"] += 1
    (bmecat,) = (each for each in expected["input-formats"] if each["name"] == "BMEcat 1.2")
    bmecat.update(file_type="bmecat", params={"version": "1.2"})  # an unchanged copy becomes the reader
    assert_kept(expected, stock.configuration(upgraded.api))
    assert_kept(upgraded.stock["histories"], stock.histories(upgraded.session))


def test_jobs_are_kept_with_their_files_and_corrections(upgraded):
    jobs = upgraded.stock["jobs"]
    assert {job["status"] for job in jobs.values()} == {"done", "review", "failed", "cancelled"}
    assert {job["kind"] for job in jobs.values()} == {"project", "list_import", "dry_run", "project_dry_run"}
    upgraded.api.finished(upgraded.known["waiting"]["import"])
    for number, expected in jobs.items():
        if expected["list"] == upgraded.known["upserted"]:
            expected["version"]["live"] = False  # the queued import has replaced it
        assert_kept(expected, stock.job(upgraded.api, upgraded.session, number))
    assert_kept(upgraded.stock["corrections"], stock.corrections(upgraded.session, upgraded.known["untidy"]))
    assert b"Price" in upgraded.session.get(f"{JOBS}/wizard/{upgraded.known['wizard']}/proposal/")


def test_lists_are_kept_with_each_version_and_its_changes(upgraded):
    for number, expected in upgraded.stock["lists"].items():
        if int(number) != upgraded.known["upserted"]:
            assert_kept(expected, stock.master_list(upgraded.api, upgraded.session, number))
    assert records(upgraded.api, upgraded.known["list"], "?search=001") == {"001": "1.75"}


def test_work_that_was_queued_or_running_is_finished(upgraded):
    api, waiting = upgraded.api, upgraded.known["waiting"]
    expected = upgraded.stock["jobs"][str(upgraded.known["clean"])]["downloads"]
    for name in ("queued", "running"):
        assert api.finished(waiting[name])["status"] == "done"
        assert_kept(expected, stock.job(api, upgraded.session, waiting[name])["downloads"])
    assert api.finished(waiting["import"])["publication"] == "published"
    assert records(api, upgraded.known["upserted"]) == {"900": "9", "000": "0", "001": "1.50"}
    wait_for(lambda: api.get(f"jobs/{waiting['replay']}/").json()["status"] == "done", "the corrections")
    assert prices(api, waiting["replay"]) == {"A1": "1.5", "A2": "2.25"}


def test_waiting_corrections_hit_their_rows_and_change_no_other(upgraded):
    api, job = upgraded.api, upgraded.known["untidy"]
    review = Review(upgraded.session, job)
    assert prices(api, job) == {"A1": "1.299", "A2": "2", "A3": "3", "A6": "6", "A9": "99", "Total": "1308"}
    assert "Row 9, column “Price” 6 " in review.explain("A6", 2)

    review.apply()
    after = prices(api, job)
    assert after.pop("Total", "1308") == "1308"  # it may stay or go
    assert after == {"A1": "1.299", "A2": "2", "A3": "3", "A4": "4", "A5": "58", "A6": "6", "A8": "58"}
    rejected = api.get(f"jobs/{job}/download/rejected.csv/").text
    assert ("A9" in rejected, "A7" in rejected) == (True, False)
    explanation = review.explain("A8", 2)
    assert "Row 11, column “Price” ask us " in explanation
    assert "“58” by admin" in explanation

    review.fix(12, "9")
    review.apply()
    assert prices(api, job).items() >= (after | {"A9": "9"}).items()


def test_stored_formats_steps_and_remembered_fixes_read_the_next_file(upgraded):
    api, known = upgraded.api, upgraded.known
    for content, project, earlier in ((CLEAN, "project", "clean"), (BMECAT, "plain", "bmecat")):
        job = api.finished(api.upload("jobs/", content, project=known[project]))
        expected = upgraded.stock["jobs"][str(known[earlier])]
        assert (job["status"], job["format"]) == ("done", expected["format"])
        now, before = (
            list(csv.DictReader(io.StringIO(text)))
            for text in (output(api, job["id"]), expected["downloads"]["output.csv"])
        )
        # The stored copy of the ready-made BMEcat format has become the reader, which adds columns.
        assert [{name: row[name] for name in before[0]} for row in now] == before
        assert ("currency" in now[0]) == (earlier == "bmecat")
    job = api.finished(api.upload("jobs/", b"Sku,Label,Price\nB1,Nut,ask\n", project=known["project"]))
    assert prices(api, job["id"]) == {"B1": "2"}


def test_old_revisions_are_restored(upgraded):
    api, session, project = upgraded.api, upgraded.session, upgraded.known["renamed"]
    for path in (f"{HISTORIES['projects']}/{project}/history/", f"{HISTORIES['input-formats']}/history/?deleted"):
        form = page(session, path).select(".sdm-revision header form")[-1]
        session.post(form["action"], **{field["name"]: field["value"] for field in form.select("input[name][value]")})
    assert_kept({"name": "Before", "steps": STEPS, "output_formats": [1]}, api.get(f"projects/{project}/").json())
    formats = {each["name"]: each["params"] for each in api.get("input-formats/").json()["results"]}
    assert formats["Deleted"] == {"columns": [{"name": "Rare"}, None]}


def test_a_held_version_is_accepted_an_old_one_restored_and_a_new_one_compared(upgraded):
    api, number = upgraded.api, upgraded.known["list"]
    assert "9.99" in words(page(upgraded.session, changes_of(upgraded, upgraded.known["held"])))
    api.post(f"jobs/{upgraded.known['held']}/accept/")
    assert records(api, number) == {"000": "0", "001": "9.99", "002": "2"}
    api.post(f"lists/{number}/versions/1/restore/")
    assert (len(records(api, number)), records(api, number, "?article_id1=001")) == (10, {"001": "1.50"})
    job = api.finished(api.upload(f"lists/{number}/imports/", articles(11, "1.60")))
    assert_kept({"number": 4, "added": 1, "changed": 1, "removed": 0, "unchanged": 9}, job["version"])
    changes = table(upgraded.session, changes_of(upgraded, job["id"]), ".sdm-changes tbody tr")
    assert sum("1.50 → 1.60" in row for row in changes) == 1


def changes_of(upgraded, job):
    link = page(upgraded.session, f"{JOBS}/{job}/change/").select_one('a[href*="/versions/"]:not([href$="/versions/"])')
    return link["href"]


def test_the_old_sftp_keys_fetch_and_deliver(upgraded, tmp_path):
    api, known = upgraded.api, upgraded.known
    assert_kept(upgraded.stock["deliveries"], stock.deliveries(upgraded.session))
    sender = Sender(tmp_path / "sender", upgraded.sftp_port, "org1")
    sender.write("key", known["client_key"])
    (sender.folder / "key.pub").unlink()
    sender.trust(f"* {known['host_key']}")
    wait_for(lambda: is_listening(upgraded.sftp_port), "the SFTP server")
    assert sender.get("erp.csv") == articles(5)
    sender.put("erp.csv", articles(5))
    wait_for(
        lambda: b"unchanged" in upgraded.session.get("/admin/sftp/delivery/").lower(), "the same file to be skipped"
    )
    sender.put("erp.csv", articles(6))
    wait_for(lambda: len(records(api, known["by_sftp"])) == 6, "the import")
    assert api.get(f"lists/{known['by_sftp']}/").json()["live_version"] == 3


def test_the_migrations_are_complete(upgraded):
    assert "No changes" in upgraded.service.manage("makemigrations", "--check", "--dry-run")
