"""A list's pages and its dry runs, as each role sees them."""

import json
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from imports.files.models import Upload
from imports.jobs.expiry import delete_expired_jobs
from imports.jobs.models import Job
from imports.masterdata.models import MasterDataList
from tests.admin.lists import add_list, articles, deliver, live_rows, page_of
from tests.worker import run_here

SETTINGS = {
    "steps-TOTAL_FORMS": 0,
    "steps-INITIAL_FORMS": 0,
    "name": "Articles",
    "mode": "replace",
    "hold_percent": 20,
    "key": ["article_id1", "partition_id"],
}


@pytest.fixture
def master_list(organization):
    return add_list(organization)


@pytest.fixture
def manager(client_as):
    return client_as("manager")


def dry_run(client, master_list, config, text=None, **fields):
    if text is not None:
        fields["file"] = SimpleUploadedFile("sample.csv", text.encode())
    answer = client.post(page_of(master_list, "dry_run"), SETTINGS | fields | {"config": json.dumps(config)}).json()
    if "errors" in answer:
        return answer["errors"]
    return run_here(Job.objects.get(pk=answer["job"])), client.get(answer["result"]).text


def test_a_new_list_leads_to_its_configuration(manager, organization):
    fields = {"name": "Kunden", "organization": organization.pk, "list_type": "customers"}
    response = manager.post(reverse("admin:masterdata_masterdatalist_add"), fields, follow=True)
    assert "client_id1" in response.text
    assert MasterDataList.objects.get().rules["key"] == ["client_id1", "partition_id"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"config": '{"columns": {"descripton": "Name"}}'}, "Column mappings &gt; descripton: "),
        ({"config": '{"apply_common_functions": [{"strip": "x"}]}'}, "Function 1"),
        ({"config": '{"columns": {"\\ud800": "a"}}'}, "Nothing was saved"),
        ({"config": "{"}, "not valid JSON"),
        ({"key": []}, "at least one column"),
        ({"hold_percent": 101}, "less than or equal to 100"),
        ({"name": "Taken"}, "Another list has this name"),
    ],
)
def test_a_bad_configuration_is_refused_with_its_place(manager, master_list, fields, message):
    add_list(master_list.organization, "Taken")
    assert message in manager.post(page_of(master_list, "change"), SETTINGS | fields).text
    saved = MasterDataList.objects.get(pk=master_list.pk)
    assert (saved.plan(), saved.rules) == (master_list.plan(), master_list.rules)


def test_saving_without_a_change_is_no_change_of_configuration(manager, master_list):
    assert manager.post(page_of(master_list, "change"), SETTINGS).status_code == 302
    saved = MasterDataList.objects.get()
    assert (saved.plan(), saved.rules) == (master_list.plan(), master_list.rules)


def test_records_are_searched_filtered_paged_and_exported(client_as, master_list):
    rows = "".join(f"{number},Größe {number},{['main', 'K1', 'K2'][number % 3]}\n" for number in range(120))
    version = deliver(master_list, f"article_id1,description,partition_id\n{rows}x,=<b>1,main\n").version
    client = client_as("viewer")

    def shown(**query):
        found = client.get(page_of(master_list, "records"), query).context["found"]
        return found.total, found.rows[0][0]

    assert shown(page=2) == (121, "50")
    assert shown(page=99) == (121, "100")
    assert shown(page="²") == (121, "0")
    assert shown(q="GRÖßE 117") == (1, "117")
    assert shown(partition="K2", q="k") == (40, "2")
    assert shown(partition="K2") == (81, "0")
    assert "=&lt;b&gt;1" in client.get(page_of(master_list, "records"), {"q": "<b>"}).text
    export = client.get(page_of(master_list, "export", version.pk, "csv")).getvalue().decode("utf-8-sig")
    assert len(export.splitlines()) == 122
    assert client.get(page_of(master_list, "export", version.pk, "xlsx")).getvalue().startswith(b"PK")


def test_the_changes_show_old_and_new_values(manager, master_list):
    deliver(master_list, articles(10))
    version = deliver(master_list, articles(9).replace("3,bolt", "3,<nut>")).version
    assert "<del>bolt</del> → <ins>&lt;nut&gt;</ins>" in manager.get(version.get_absolute_url()).text
    removed = manager.get(version.get_absolute_url(), {"kind": "removed"}).context["table"]["rows"]
    assert removed == [("removed", [(None, "9"), (None, "bolt")])]


def test_the_history_names_files_and_errors_in_a_constant_number_of_queries(manager, master_list):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            texts = [manager.get(page_of(master_list, page)).text for page in ("imports", "versions", "records")]
        return len(captured), texts[0]

    deliver(master_list, articles(10))
    few, _ = queries()
    deliver(master_list, articles(11))
    deliver(master_list, "Nummer\n1\n", name="wrong.csv")
    deliver(master_list, articles(1))
    many, text = queries()
    assert many == few
    assert all(word in text for word in ("wrong.csv", "Nummer", "Held", "Version 2"))


@pytest.mark.parametrize("role", ["viewer", "member", "manager"])
def test_what_each_role_may_do(client_as, master_list, role):
    first = deliver(master_list, articles(10)).version
    held, client = deliver(master_list, articles(5)), client_as(role)
    for page in (page_of(master_list, "change"), held.get_absolute_url(), held.version.get_absolute_url()):
        assert client.get(page).status_code == 200
    assert ("Accept and publish" in client.get(held.get_absolute_url()).text) == (role == "manager")
    for page in [
        reverse("admin:jobs_job_accept", args=[held.pk]),
        page_of(master_list, "restore", first.pk),
        page_of(master_list, "change"),
        page_of(master_list, "dry_run"),
    ]:
        assert (client.post(page, SETTINGS).status_code == 403) == (role != "manager"), page
    upload = client.post(page_of(master_list, "upload"), {"file": SimpleUploadedFile("a.csv", b"article_id1\n1\n")})
    assert upload.status_code == (403 if role == "viewer" else 302)
    assert (len(live_rows(master_list)), master_list.live.restored_by_id) == (
        10,
        (role == "manager" and client.user.pk) or None,
    )


def test_another_organizations_list_is_out_of_reach(client_as, master_list, other_organization):
    theirs = add_list(other_organization, "Secret")
    version = deliver(theirs, articles(1)).version
    sample, _ = dry_run(client_as("admin", other_organization), theirs, {})
    client = client_as("admin")
    assert "Secret" not in client.get(reverse("admin:masterdata_masterdatalist_changelist")).text
    for page in ("records", "imports", "versions", "upload", "dry_run"):
        assert client.post(page_of(theirs, page)).status_code == 404
    for owner in (theirs, master_list):
        for page in (
            ["changes", version.pk],
            ["export", version.pk, "csv"],
            ["restore", version.pk],
            ["dry_run_result", sample.pk],
        ):
            assert client.post(page_of(owner, *page)).status_code == 404
    assert dry_run(client, master_list, {}, sample=sample.pk) == ["The sample has expired. Choose the file again."]


def test_an_upload_without_a_file_is_refused(manager, master_list):
    assert "Choose a file." in manager.post(page_of(master_list, "upload")).text


def test_a_dry_run_uses_the_unsaved_form_and_imports_nothing(manager, master_list):
    deliver(master_list, articles(10))
    config = {"columns": {"article_id1": "article_id1", "description": "'nut'"}, "query": "article_id1 < 9"}
    job, text = dry_run(manager, master_list, config, hold_percent=5)
    assert (job.report["changes"]["changed"], job.report["changes"]["removed"]) == (9, 1)
    assert "would be held" in text and "<ins>nut</ins>" in text
    assert (live_rows(master_list)[0], master_list.config, master_list.versions.count()) == (["0", "bolt"], {}, 1)
    for page in (reverse("admin:jobs_job_changelist"), page_of(master_list, "imports")):
        assert job.get_absolute_url() not in manager.get(page).text


def test_a_dry_run_that_fails_still_describes_the_file(manager, master_list):
    job, text = dry_run(manager, master_list, {"file_reader_kwargs": {"delimiter": ","}}, "Nr;Name\n1;</script>\n")
    (probe,) = job.report["probes"]
    assert (probe["reader"]["delimiter"], probe["columns"]) == (";", ["Nr", "Name"])
    assert "Unexpected delimiter" in text and text.count("</script>") == 1


def test_a_dry_run_needs_a_file_and_a_valid_configuration(manager, master_list):
    assert "Nothing has been delivered" in dry_run(manager, master_list, {})[0]
    assert dry_run(manager, master_list, {"columns": {"colour": "Farbe"}}, "a\n1\n")[0].startswith(
        "Column mappings > colour: "
    )
    assert not Upload.objects.exists()


def test_dry_runs_expire_but_deliveries_stay(manager, master_list):
    delivery = deliver(master_list, articles(1))
    dry_run(manager, master_list, {})
    job, _ = dry_run(manager, master_list, {}, articles(2))
    sample = job.uploads[0].file.name
    Job.objects.update(created_at=timezone.now() - timedelta(days=2))
    recent, _ = dry_run(manager, master_list, {})
    delete_expired_jobs()
    assert (set(Job.objects.all()), list(Upload.objects.all())) == ({delivery, recent}, delivery.uploads)
    assert not default_storage.exists(sample) and not default_storage.exists(job.results_folder)
    assert default_storage.exists(delivery.uploads[0].file.name)
