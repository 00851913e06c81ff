"""The API of a real server: its documented walkthrough, its schema, and its pages."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.e2e.api import Api, new_token
from tests.e2e.service import Service
from tests.programs import require_program

DOCS = Path(__file__).parents[2] / "docs"
NO_PROXY = {"no_proxy": "127.0.0.1", "NO_PROXY": "127.0.0.1"}
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    """Without the demo, so that the API starts empty."""
    with Service(tmp_path_factory.mktemp("api")) as running:
        yield running


@pytest.fixture
def session(service):
    return service.sign_in()


def test_the_walkthrough_prints_what_the_docs_say(service, tmp_path):
    require_program("curl"), require_program("jq")
    walkthrough = (DOCS / "reference/api.md").read_text().partition("## Walkthrough")[2].partition("\n## ")[0]
    script, printed = ("".join(re.findall(rf"```{kind}\n(.*?)```", walkthrough, re.S)) for kind in ("bash", "text"))
    variables = {"SDM": service.url, "TOKEN": new_token(service, "Walkthrough"), **NO_PROXY}

    command = ["bash", "-euo", "pipefail", "-c", script]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | variables, capture_output=True, timeout=120)

    assert done.returncode == 0, done.stderr.decode()
    assert done.stdout.decode().replace("\ufeff", "").splitlines() == printed.splitlines()


def test_generated_requests_get_no_500_and_no_answer_outside_the_schema(service, tmp_path):
    """SCHEMATHESIS="--max-examples 200" in the environment makes this a thorough run."""
    token = new_token(service, "Schemathesis")
    api = Api(service.url, token)
    ids = {path: api.add(f"{path}/", name="Seeded") for path in ("projects", "output-formats")}
    ids["input-formats"] = api.add("input-formats/", name="Seeded", file_type="csv")
    ids["lists"] = api.add("lists/", name="Seeded", list_type="articles")
    ids["jobs"] = api.finished(api.upload(f"lists/{ids['lists']}/imports/", b"article_id1\n007\n"))["id"]
    # Real ids, or nearly every answer would be a 404. Deletions keep made-up ones, so that these rows stay.
    rules = [
        f"""
        [[operations]]
        include-name-regex = "^(GET|PUT|PATCH|POST) /api/v1/{path}/.+"
        parameters = {{ "path.id" = {pk}, "path.number" = 1, "path.name" = "output.csv" }}
        """
        for path, pk in ids.items()
    ]
    uploads = f"""
        [[operations]]
        include-name = "POST /api/v1/jobs/"
        parameters = {{ "body.project" = {ids["projects"]} }}
        """
    # The worker would call whatever address was generated.
    calling = "^(POST|PUT|PATCH) /api/v1/(sources|destinations|webhooks)/"
    rules.append(f'\n[[operations]]\ninclude-name-regex = "{calling}"\nenabled = false\n')
    (tmp_path / "schemathesis.toml").write_text("".join([*rules, uploads]))
    effort = os.environ.get("SCHEMATHESIS", "--phases examples,fuzzing --max-examples 8 --seed 1").split()
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{service.url}/api/v1/schema/", *effort]
    command += ["--checks", CHECKS, "--header", f"Authorization: Token {token}", "--suppress-health-check", "all"]

    done = subprocess.run(command, cwd=tmp_path, env=os.environ | NO_PROXY, capture_output=True, text=True)

    print(done.stdout, done.stderr)
    assert done.returncode == 0
    kinds = {job["kind"] for job in api.get("jobs/?page_size=10000").json()["results"]}
    assert "project" in kinds, "no generated upload became a job"


def test_a_token_from_the_admin_works_on_the_docs_page(page):
    page.goto("/admin/accounts/apitoken/add/")
    page.get_by_label("Name").fill("Docs page")
    page.get_by_label("Organization").select_option(label="My organization")
    page.get_by_role("button", name="Save").click()
    token = page.get_by_label("The token").input_value()

    page.get_by_role("link", name="See what the API offers").click()
    page.get_by_role("button", name="Authorize").first.click()
    page.locator(".auth-container input").fill(f"Token {token}")
    page.locator(".auth-container button.authorize").click()
    page.locator(".auth-container button.btn-done").click()
    page.locator("#operations-projects-projects_list .opblock-summary-control").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"count": 0')
