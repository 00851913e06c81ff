"""In a browser, no form loses or doubles what was entered."""

import json

import pytest
from playwright.sync_api import expect

from tests.e2e.editing import Editor, save

MAPPING = {"type": "mapping", "fields": [{"name": "sku", "from": "Ref"}]}
CLEANING = {"type": "normalization", "fields": [{"name": "sku", "requirement_level": "required"}]}
EXTRACTION = {"type": "extraction", "fields": [{"name": "pack", "from": "sku", "pattern": "x"}]}


class ProjectPage:
    def __init__(self, page, session, name):
        self.page, self.session = page, session
        self.folder = f"/admin/jobs/project/{session.add_project(name, MAPPING, CLEANING)}/"
        self.address = f"{self.folder}change/"
        page.goto(self.address)

    def add_step(self):
        self.page.click(".sdm-steps .add-row a")
        editor = Editor(self.page, 2)
        editor.choose("extraction")
        editor.paste(EXTRACTION)

    def saved(self, key="steps"):
        return json.loads(self.session.get(f"{self.folder}export-json/"))[key]


@pytest.fixture
def project(page, session, request):
    return ProjectPage(page, session, request.node.name)


def test_a_double_click_stores_a_step_once(page, project):
    project.add_step()
    sent = []

    def send_twice(route):
        if route.request.method == "POST":
            sent.append(route.fetch(max_redirects=0))
        route.continue_()

    page.route(f"**{project.address}", send_twice)
    with page.expect_navigation():
        page.dblclick("[name=_continue]")
    assert project.saved() == [MAPPING, CLEANING, EXTRACTION]
    expect(page.locator(".messagelist .success")).to_have_count(1)
    assert len(sent) == 1


def test_reloading_a_new_token_shows_the_same_one(page):
    page.goto("/admin/accounts/apitoken/add/")
    page.fill("[name=name]", "Reloaded")
    page.click("[name=_save]")
    secret = page.input_value("#token")
    page.reload()
    assert page.input_value("#token") == secret


def test_a_colleagues_edit_is_shown_and_can_be_kept(page, project):
    project.add_step()
    colleague = page.context.new_page()
    colleague.goto(project.address)
    colleague.fill("[name=name]", "Renamed by a colleague")
    save(colleague)
    page.click("[name=_save]")
    assert project.saved("name") == "Renamed by a colleague"
    expect(page.locator(".sdm-conflict")).to_contain_text("Step 3 (extraction)")
    with page.expect_navigation():
        page.press("[name=name]", "Enter")
    assert len(project.saved()) == 2
    with page.expect_navigation():
        page.get_by_role("button", name="Keep both changes").click()
    assert (project.saved("name"), project.saved()) == ("Renamed by a colleague", [MAPPING, CLEANING, EXTRACTION])


@pytest.mark.parametrize(
    ("control", "expected"),
    [("[name=steps-0-DELETE]", [CLEANING]), ("[title='Move step down']", [CLEANING, MAPPING])],
    ids=["deleted", "moved"],
)
def test_back_and_save_changes_no_wrong_step(page, project, control, expected):
    Editor(page, 0).paste(MAPPING)
    page.locator(control).first.click()
    page.click("[name=_save]")
    page.wait_for_url("**/project/")
    page.go_back()
    save(page)
    assert project.saved() == expected


def test_leaving_warns_only_of_unsaved_changes(page, project):
    warnings = []
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.dismiss()))
    page.click("[name=name]")
    page.click(".historylink")
    page.go_back()
    project.add_step()
    page.click(".historylink", no_wait_after=True)
    page.wait_for_timeout(300)
    assert warnings == ["beforeunload"]
    save(page)
    assert (warnings, len(project.saved())) == (["beforeunload"], 3)


def test_an_output_format_is_added_without_leaving_the_steps(page, project):
    project.add_step()
    with page.expect_popup(timeout=5000) as opened:
        page.get_by_role("link", name="add an output format").click()
    opened.value.fill("[name=name]", "Added meanwhile")
    Editor(opened.value).choose("csv")
    save(opened.value)
    page.evaluate("dispatchEvent(new Event('focus'))")  # to a headless browser, every tab has the focus
    page.get_by_label("Added meanwhile").check()
    save(page)
    assert (len(project.saved()), project.saved("output_formats")) == (3, ["Added meanwhile"])


def test_what_was_typed_survives_an_expired_sign_in(page, project, service):
    project.add_step()
    page.context.clear_cookies(name="sessionid")
    page.click("[name=_continue]")
    with page.expect_popup(timeout=5000) as opened:
        page.get_by_role("link", name="Sign in in a new tab").click(timeout=5000)
    opened.value.fill("[name=username]", service.username)
    opened.value.fill("[name=password]", service.password)
    with opened.value.expect_navigation():
        opened.value.click("[type=submit]")
    save(page)
    assert project.saved() == [MAPPING, CLEANING, EXTRACTION]
