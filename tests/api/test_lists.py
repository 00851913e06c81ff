"""Imports, records, versions and dry runs through the API."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

COLUMNS = {"columns": {"article_id1": "SKU", "description": "Name", "partition_id": "Customer"}}
ARTICLES = b"SKU,Name,Customer\n001,Hex bolt,main\n002,Hex nut,main\n003,Hex key,acme\n004,Washer,other\n"


@pytest.fixture
def articles(api):
    return f"lists/{api.add('lists/', name='Articles', list_type='articles', config=COLUMNS)}/"


def ids(api, address):
    return [record["article_id1"] for record in api.get(address).json()["results"]]


def send_rows(api, address, text):
    return api.post(address + "imports/", text, content_type="application/json")


def test_records_are_searched_filtered_and_paged(api, articles):
    assert api.get(articles + "records/").json()["count"] == 0
    job = api.finished(api.upload(articles + "imports/", ARTICLES))
    assert (job["status"], job["publication"], job["version"]["added"]) == ("done", "published", 4)

    assert ids(api, articles + "records/?search=HEX") == ["001", "002", "003"]
    assert ids(api, articles + "records/?partition=acme") == ["001", "002", "003"]
    assert ids(api, articles + "records/?description=Hex+nut") == ["002"]
    page = api.get(articles + "records/?search=hex&page_size=2").json()
    assert (page["count"], ids(api, page["next"])) == (3, ["003"])
    assert api.faults(api.get(articles + "records/?descripton=Washer")) == ["descripton"]


def test_a_held_delivery_is_published_by_a_manager_and_rolled_back(api, api_as, articles):
    member = api_as("member")
    member.finished(member.upload(articles + "imports/", ARTICLES))
    held = member.finished(member.upload(articles + "imports/", b"SKU,Name,Customer\n001,Hex bolt,main\n"))
    assert (held["status"], held["publication"], held["version"]["number"]) == ("review", "held", None)
    assert api.get(articles + "versions/").json()["count"] == 1

    assert member.post(f"jobs/{held['id']}/accept/").status_code == 403
    assert api.post(f"jobs/{held['id']}/accept/").json()["version"]["number"] == 2
    assert ids(api, articles + "records/") == ["001"]

    assert api.post(articles + "versions/1/restore/").json()["live"]
    versions = api.get(articles + "versions/").json()["results"]
    assert [(version["number"], version["live"]) for version in versions] == [(2, False), (1, True)]
    assert len(ids(api, articles + "records/")) == 4
    assert api.post(articles + "versions/3/restore/").status_code == 404


def test_several_files_are_one_delivery(api, articles):
    files = [SimpleUploadedFile(f"{sku}.csv", f"SKU,Name,Customer\n{sku},Bolt,main\n".encode()) for sku in "AB"]
    api.finished(api.upload(articles + "imports/", file=files))
    assert ids(api, articles + "records/") == ["A", "B"]


def test_json_rows_keep_every_value_as_written_whatever_the_lists_csv_settings(api):
    config = {"file_reader_kwargs": {"delimiter": ";", "encoding": "latin-1"}}
    address = f"lists/{api.add('lists/', name='Articles', list_type='articles', config=config)}/"
    written = {
        '"007"': "007",
        "1.10": "1.10",
        "12345678901234567890123": "12345678901234567890123",
        "1E+3": "1E+3",
        "-0": "-0",
        "true": "true",
        "null": "",
        '"NA"': "NA",
        r'" a;\"b\",\n€ "': ' a;"b",\n€ ',
        '{"ü": [1.50, null, "2"]}': '{"ü": [1.50, null, "2"]}',
    }
    rows = ",".join(f'{{"article_id1": {number}, "description": {value}}}' for number, value in enumerate(written))
    job = api.finished(send_rows(api, address, f'{{"data": [{rows}]}}'))
    assert job["status"] == "done", job
    assert [row["description"] for row in api.get(address + "records/").json()["results"]] == list(written.values())


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("[]", "data"),
        ('{"data": {}}', "data"),
        ('{"data": [], "mode": "upsert"}', "data"),
        ('{"data": [{}, ["a"]]}', "data[1]"),
        ('{"data": [{"a": "\\ud800"}]}', "data[0]"),
        ('{"data": [{"a": NaN}]}', ""),
        ('{"data": [{"a": 1, "a": 2}]}', ""),
    ],
)
def test_wrong_rows_are_refused_at_once(api, articles, text, place):
    assert api.faults(send_rows(api, articles, text)) == [place]


@pytest.mark.parametrize("config", [COLUMNS, {}])
def test_no_rows_is_held_like_an_empty_file(api, config):
    address = f"lists/{api.add('lists/', name='Articles', list_type='articles', config=config)}/"
    assert api.finished(send_rows(api, address, '{"data": []}'))["publication"] == "held"


def test_an_upsert_never_empties_a_cell_that_a_row_left_out(api):
    address = f"lists/{api.add('lists/', name='Articles', list_type='articles', mode='upsert')}/"
    rows = [{"article_id1": "1", "description": "Bolt"}, {"article_id1": "2"}]
    assert api.faults(api.post(address + "imports/", {"data": rows})) == ["data[1]"]


def test_too_many_rows_for_json_are_refused(api, articles, settings):
    settings.SDM_MAX_JSON_BYTES = 20
    assert api.post(articles + "imports/", {"data": [{"SKU": "1"}] * 9}).status_code == 413


def test_a_dry_run_tries_a_configuration_and_imports_nothing(api, articles):
    job = api.finished(api.upload("dry-runs/", ARTICLES, list_type="articles", config=json.dumps(COLUMNS)))
    assert (job["status"], job["rows"]["output"]) == ("done", 4)
    assert job["details"]["probes"][0]["columns"] == ["SKU", "Name", "Customer"]

    compared = api.finished(api.upload("dry-runs/", ARTICLES, list=articles.split("/")[1]))
    assert compared["details"]["changes"]["added"] == 4
    assert api.get(articles + "records/").json()["count"] == api.get("jobs/").json()["count"] == 0

    assert api.faults(api.upload("dry-runs/", list_type="articles", config='{"colums": {}}')) == ["config.colums"]
    assert api.faults(api.upload("dry-runs/", list_type="articles", config="{")) == ["config"]


def test_a_custom_list_has_its_own_columns_key_and_steps(api):
    steps = [{"type": "filter", "keep": "limit > 0"}]
    address = f"lists/{api.add('lists/', name='Limits', list_type='custom', key=['code'], mode='upsert', steps=steps)}/"
    api.finished(api.upload(address + "imports/", b"code,limit\nA,1\nB,0\nC,3\n"))
    version = api.finished(api.upload(address + "imports/", b"Code,limit\nC,4\n"))["version"]
    assert (version["added"], version["changed"]) == (0, 1)
    assert [api.get(address).json()[name] for name in ("columns", "steps")] == [["code", "limit"], steps]
    for query in ("code=C", "search=4"):
        assert api.get(f"{address}records/?{query}").json()["results"] == [{"code": "C", "limit": "4"}]

    lookup = {"type": "lookup", "list": "Limit", "on": {"group": "code"}}
    assert api.faults(api.post("projects/", {"name": "P", "steps": [lookup]})) == ["steps[0].list"]
    api.add("projects/", name="P", steps=[lookup | {"list": "Limits"}])
    assert api.delete(address).status_code == 409


def test_answers_come_with_a_delivery(api):
    steps = [{"type": "normalization", "fields": [{"name": "price", "type": "number"}]}]
    address = f"lists/{api.add('lists/', name='Prices', list_type='custom', steps=steps)}/"
    api.finished(api.upload(address + "imports/", b"sku;price\nA;1.299\n", answers='{"decimal_separator": ","}'))
    assert api.get(address + "records/").json()["results"] == [{"sku": "A", "price": "1299"}]


def test_a_dry_runs_wrong_step_is_named_by_its_path(api):
    steps = json.dumps([{"type": "normalization", "fields": [{"name": "price", "type": "numbr"}]}])
    assert api.faults(api.upload("dry-runs/", list_type="custom", steps=steps)) == ["steps[0].fields[0].type"]


@pytest.mark.parametrize(
    ("mode", "content", "publication", "first"),
    [
        ("replace", b"Code;PERCENT\nR1;5\n", "published", {"code": "R1", "percent": "5"}),
        ("upsert", b"Code;PERCENT\nR1;5\n", "published", {"code": "R1", "percent": "5"}),
        ("upsert", b"code;percent;note\nR1;5;x\n", "published", {"code": "R1", "percent": "5", "note": "x"}),
        ("upsert", b"code;Prozent\nR1;5\n", "held", {"code": "R1", "percent": "1"}),
    ],
)
def test_a_custom_lists_next_delivery_has_other_column_names(api, mode, content, publication, first):
    address = f"lists/{api.add('lists/', name='Discounts', list_type='custom', mode=mode, key=['code'])}/"
    api.finished(api.upload(address + "imports/", b"code;percent\nR1;1\n"))
    job = api.finished(api.upload(address + "imports/", content))
    assert (job["publication"], api.get(address + "records/").json()["results"]) == (publication, [first])


def test_a_dry_run_goes_stale_with_its_list_and_with_one_that_it_reads(api, client_as, articles):
    member = client_as("member")
    api.finished(api.upload(articles + "imports/", ARTICLES))
    steps = json.dumps([{"type": "lookup", "list": "Articles", "on": {"sku": "article_id1"}, "take": ["description"]}])
    own = api.finished(api.upload("dry-runs/", ARTICLES, list=api.get(articles).json()["id"]))
    reading = api.finished(api.upload("dry-runs/", steps=steps))

    def are_stale():
        return [member.get(f"/admin/jobs/job/{job['id']}/progress/?stale").json()["is_stale"] for job in (own, reading)]

    assert are_stale() == [False, False]
    api.finished(api.upload(articles + "imports/", ARTICLES + b"005,Pin,main\n"))
    assert are_stale() == [True, True]
