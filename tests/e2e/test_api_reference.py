"""The API's reference page, used as it comes: a token pasted as issued, and the examples as they are filled in."""

import re

import pytest

from tests.e2e.api import Api

pytestmark = pytest.mark.long

FILE = {"name": "prices.csv", "mimeType": "text/csv", "buffer": b"SKU;Name;price\n007;Hex bolt;1,5\n"}


@pytest.fixture(scope="module")
def token(service):
    return service.manage("adduser", "erp", "--organization", "Demo", "--role", "admin", "--token").split()[-1]


def test_the_forms_work_as_they_are_filled_in(anonymous_page, service, token):
    page = anonymous_page
    page.goto("/api/v1/docs/")
    page.get_by_role("button", name="Authorize").first.click()
    page.locator(".auth-container input").fill(token)
    page.locator(".auth-btn-wrapper .authorize").click()
    page.locator(".auth-btn-wrapper .btn-done").click()
    for path in ("jobs", "dry-runs"):
        block = page.locator(".opblock-post", has=page.locator(f'[data-path="/api/v1/{path}/"]'))
        block.locator(".opblock-summary-control").click()
        block.locator(".try-out__btn").click()
        block.locator("input[type=file]").first.set_input_files(FILE)
        with page.expect_response(re.compile(f"/api/v1/{path}/")) as answered:
            block.locator(".execute").click()
        assert answered.value.status == 202, answered.value.text()
    assert Api(service.url, token).finished(answered.value.json()["id"])["status"] == "done"


def test_every_json_example_of_a_configuration_is_accepted(service, token):
    api = Api(service.url, token)
    paths = api.get("schema/").json()["paths"]

    def example(path, method):
        (only,) = paths[f"/api/v1/{path}"][method]["requestBody"]["content"]["application/json"]["examples"].values()
        return only["value"]

    for kind in ("input-formats", "output-formats", "projects", "lists"):
        made = api.add(f"{kind}/", **example(f"{kind}/", "post"))
        for method in ("put", "patch"):
            assert api.request(method, f"{kind}/{made}/", json=example(f"{kind}/{{id}}/", method)).json()["id"] == made
