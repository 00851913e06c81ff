"""Which file feeds which list, and what the pages say of it."""

import pytest

from imports.deliveries.sftp.models import Delivery, Outcome
from imports.jobs.models import Job, Status
from tests.admin.lists import add_list, articles, deliver, live_rows, page_of
from transformations.values import patterns as regexes

FILES = "/admin/sftp/delivery/"


def results():
    return list(Outcome.objects.order_by("delivery_id").values_list("delivery__name", "result"))


@pytest.mark.parametrize(
    ("pattern", "name", "other"),
    [
        ("articles.csv", "Articles.CSV", "articles.csv.bak"),
        ("a_*_full.csv", "a_7_full.csv", "a_7.csv"),
        ("%Y%m%d_Artikel.csv", "20240315_Artikel.csv", "20241315_Artikel.csv"),
        (r"re:Artikel_[0-9]+\.csv", "Artikel_12.csv", "xArtikel_12.csv"),
    ],
)
def test_patterns(fed_by, put, client_as, pattern, name, other):
    fed_by(pattern)
    assert put(other) == []
    assert [(job.name, job.channel, job.publication) for job in put(name)] == [(name, "sftp", "published")]
    unmatched = client_as("viewer").get(FILES, {"show": "unmatched"})
    assert [row.name for row in unmatched.context["cl"].result_list] == [other]


def test_one_file_feeds_several_lists_of_its_organization(fed_by, put, other_organization):
    ours = {fed_by("a.csv", name="One"), fed_by("*.csv", name="Two")}
    add_list(other_organization, config={"file_name_patterns": ["*"]})
    assert {job.master_list for job in put("a.csv")} == ours


def test_the_newest_match_wins_and_each_file_is_matched_once(fed_by, put, work):
    fed_by("*.csv")
    put("z.csv", match=False)
    assert [job.name for job in put("a.csv")] == ["a.csv"]
    assert work() == []
    assert results() == [("z.csv", "outdated"), ("a.csv", "imported")]


def test_an_upsert_gets_every_delivery_even_if_it_was_replaced_or_deleted_meanwhile(fed_by, put, folder, work):
    master_list = fed_by("a.csv", mode="upsert")
    for number in range(3):
        put("a.csv", f"article_id1,description\n{number},new\n", match=False)
    folder.remove("a.csv")
    assert len(work()) == len(live_rows(master_list)) == 3


def test_renaming(fed_by, put, folder, work):
    fed_by("a*")
    assert put("a2.csv.part") == []
    folder.rename("a2.csv.part", "a2.csv")
    assert [job.name for job in work()] == ["a2.csv"]
    assert put("upload-7") == []
    folder.rename("upload-7", "a3.csv")
    assert [job.name for job in work()] == ["a3.csv"]
    folder.rename("a2.csv", "archived.csv")
    assert work() == []


def test_several_patterns_wait_for_a_file_each(fed_by, put):
    master_list = fed_by("*.csv", "extra.csv")
    assert put("extra.csv", "article_id1,description\nx,extra\n") == []
    assert "*.csv" in Outcome.objects.get(result="waiting").note
    assert [job.name for job in put("main.csv")] == ["main.csv, extra.csv"]
    assert results() == [("extra.csv", "imported"), ("main.csv", "imported")]
    assert len(live_rows(master_list)) == 3


def test_an_unchanged_file_is_skipped_unless_something_else_changed(fed_by, put, client_as):
    master_list, text = fed_by("*.csv"), articles(3)
    [first] = put("a.csv", text)
    assert put("a.csv", text) == put("b.csv", text) == []
    assert client_as("viewer").get(FILES).text.count(f"Same as job&nbsp;{first.pk}<") == 2

    master_list.config["apply_common_functions"] = [{"strip": "description"}]
    master_list.save()
    assert len(put("a.csv", text)) == 1
    deliver(master_list, articles(3, "by hand"))
    [again] = put("a.csv", text)
    Job.objects.filter(pk=again.pk).update(status=Status.FAILED)
    assert len(put("a.csv", text)) == 1


def test_a_runaway_pattern_stops_only_its_own_list(fed_by, put, monkeypatch):
    monkeypatch.setattr(regexes, "SPARE_SECONDS", 0.05)
    fed_by("re:(?=a)(a+)+b", name="Slow")
    sound = fed_by("*.csv", name="Sound")
    assert [job.master_list for job in put("a" * 60 + ".csv")] == [sound]
    assert "takes too long" in Outcome.objects.get(result="refused").note


def test_import_now(fed_by, put, work, client_as):
    put("old.csv"), put("new.csv")
    master_list, client = fed_by("*.csv"), client_as("member")

    def press(master_list):
        answer = client.post(page_of(master_list, "sftp_import")).url
        assert client.get(f"{answer}?progress").json() == {"waiting": True}
        return work(), client.get(answer)

    [job], page = press(master_list)
    assert (job.name, job.created_by, page.url) == ("new.csv", client.user, job.get_absolute_url())
    assert results() == [("old.csv", "outdated"), ("new.csv", "imported")]
    assert "Nothing new to import" in press(master_list)[1].text
    assert "No file in /export matches" in press(fed_by("other.csv", name="Other"))[1].text
    assert "no file name pattern" in press(fed_by(name="None"))[1].text
    assert client_as("viewer").post(page_of(master_list, "sftp_import")).status_code == 403


def test_another_organization_sees_nothing(fed_by, put, client_as, other_organization):
    master_list, rival = fed_by("*.csv"), client_as("admin", other_organization)
    put("ours.csv")
    delivery = Delivery.objects.get()
    for page in (FILES, f"{FILES}?id={delivery.pk}", "/admin/sftp/key/"):
        assert "ours.csv" not in (text := rival.get(page).text) and "Nordwerk" not in text
    for page in (f"{FILES}{delivery.pk}/download/", f"{FILES}{delivery.pk}/change/", page_of(master_list, "sftp")):
        assert rival.get(page).status_code == 404
    assert rival.post(page_of(master_list, "sftp_import")).status_code == 404


def test_pages_need_no_more_queries_for_more_files(fed_by, put, client_as, django_assert_num_queries):
    master_list, client = fed_by("a*.csv"), client_as("admin")
    put("a.csv")
    counts = {}
    for page in (FILES, page_of(master_list, "sftp")):
        with django_assert_num_queries(100, exact=False) as queries:
            client.get(page)
        counts[page] = len(queries)
    put("a2.csv"), put("a3.csv", "broken\n1\n"), put("b.csv")
    for page, count in counts.items():
        with django_assert_num_queries(count):
            assert "a3.csv" in client.get(page).text
