"""Formats, projects and lists through the API."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from imports.configuration.models import Revision

MAPPING = {"type": "mapping", "fields": [{"name": "sku"}]}
AS_NUMBER = {"type": "normalization", "fields": [{"name": "price", "type": "number"}]}


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("input-formats/", {"file_type": "csv", "params": {"separator": ";", "encoding": "latin-1"}, "position": 7}),
        ("input-formats/", {"file_type": "bmecat", "params": {"valid_on": "2027-01-31", "price_types": ["nrp"]}}),
        ("output-formats/", {"file_type": "csv", "params": {"separator": ";"}}),
        ("projects/", {"steps": [AS_NUMBER, MAPPING]}),
        ("lists/", {"list_type": "articles", "config": {"columns": {"description": "B", "article_id1": "A"}}}),
    ],
)
def test_create_read_update_and_delete(api, path, body):
    address = f"{path}{api.add(path, name='First', **body)}/"
    stored = api.get(address).json()
    assert str({key: stored[key] for key in body}) == str(body)  # keys keep their order too
    assert api.get(path).json() == {"count": 1, "next": None, "previous": None, "results": [stored]}
    assert api.faults(api.post(path, {"name": "First", **body})) == ["name"]

    assert api.put(address, stored | {"name": "Second"}).json() == stored | {"name": "Second"}
    assert api.patch(address, {"name": "Third"}).json() == stored | {"name": "Third"}
    assert api.delete(address).status_code == 204
    assert api.get(address).status_code == 404


@pytest.mark.parametrize(
    ("path", "body", "place"),
    [
        ("input-formats/", {"file_type": "csv", "params": {"columns": [None, {"nam": "a"}]}}, "params.columns[1].nam"),
        ("input-formats/", {"file_type": "csv", "parms": {}}, "parms"),
        ("input-formats/", {"file_type": "pdf"}, "file_type"),
        ("input-formats/", {"file_type": "csv", "params": []}, "params"),
        ("input-formats/", {"file_type": "csv", "name": "a\0"}, "name"),
        ("output-formats/", {"name": "../output"}, "name"),
        ("projects/", {"steps": [MAPPING, {"type": "mapping", "fields": [{"name": 1}]}]}, "steps[1].fields[0].name"),
        ("projects/", {"steps": [{"type": ["mapping"]}]}, "steps[0].type"),
        ("projects/", {"steps": [{}]}, "steps[0].type"),
        ("projects/", {"steps": [MAPPING, "mapping"]}, "steps[1]"),
        ("lists/", {"list_type": "articles", "config": {"query": "a =="}}, "config.query"),
        ("lists/", {"list_type": "articles", "key": ["sku"]}, "key"),
    ],
)
def test_a_wrong_configuration_is_refused_with_its_path(api, path, body, place):
    assert api.faults(api.post(path, {"name": "Wrong", **body})) == [place]
    assert api.get(path).json()["count"] == 0


@pytest.mark.parametrize(
    "text", ["{", "[]", "null", "[" * 100_000, '{"name": "a", "name": "b"}', '{"\\ud800": 1}', '{"name": "\\ud800"}']
)
def test_a_broken_body_is_refused(api, text):
    assert api.faults(api.post("projects/", text, content_type="application/json"))


def test_a_refused_update_changes_nothing(api):
    address = f"projects/{api.add('projects/', name='Prices', steps=[MAPPING])}/"
    api.add("projects/", name="Taken")
    before = api.get(address).json()
    assert api.faults(api.put(address, {"name": "Taken", "steps": []})) == ["name"]
    assert api.get(address).json() == before


def test_changing_a_formats_type_checks_its_old_options(api):
    pk = api.add("input-formats/", name="Prices", file_type="csv", params={"separator": ";"})
    assert api.faults(api.patch(f"input-formats/{pk}/", {"file_type": "xml"})) == ["params.separator"]


def test_bodies_past_their_limit_or_without_a_length_are_refused(api):
    assert api.post("projects/", {"name": "x" * 3_000_000}).status_code == 413
    assert api.post("projects/", {"name": "x"}, headers={"Transfer-Encoding": "chunked"}).status_code == 411


def test_an_address_without_its_slash_is_not_redirected(api):
    assert "ends with a slash" in api.post("projects", {"name": "x"}).json()["detail"]


def test_pages_link_to_each_other_and_cost_the_same_queries(api):
    ids = [api.add("projects/", name=f"Project {number}", steps=[MAPPING]) for number in range(5)]
    seen, address, costs = [], "projects/?page_size=2", set()
    while address:
        with CaptureQueriesContext(connection) as queries:
            page = api.get(address).json()
        seen, address = seen + [project["id"] for project in page["results"]], page["next"]
        costs.add(len(queries))
    assert (seen, len(costs)) == (ids, 1)
    assert api.get("projects/?page=2").status_code == 404
    assert api.faults(api.get("projects/?page_size=0")) == ["page_size"]


def test_changes_are_in_the_history_under_the_tokens_user(api):
    pk = api.add("projects/", name="Prices", steps=[MAPPING])
    api.patch(f"projects/{pk}/", {"steps": [AS_NUMBER]})
    assert [(revision.author, revision.way) for revision in Revision.objects.all()] == [(api.user.username, "API")] * 2


def test_the_schema_describes_the_options_inside_a_configuration(api):
    schemas = api.get("schema/?format=json").json()["components"]["schemas"]
    assert {"$ref": "#/components/schemas/CsvParams"} in schemas["InputFormatRequest"]["properties"]["params"]["anyOf"]
    assert "separator" in schemas["CsvParams"]["properties"]
    assert schemas["MappedField"]["properties"]["from"]["description"]


def test_a_wrong_type_is_answered_with_the_right_ones(api):
    assert '"excel"' in api.post("input-formats/", {"name": "Acme", "file_type": "xlsx"}).json()["detail"]
    assert '"customers"' in api.post("lists/", {"name": "Acme", "list_type": "clients"}).json()["detail"]
    assert '"mapping"' in api.post("projects/", {"name": "Acme", "steps": [{"type": "maping"}]}).json()["detail"]
