"""Drives the configuration editor as its user does."""

import json

from playwright.sync_api import expect


def exactly(value):
    """Text in which 2 and 2.0 differ, as do 1 and true."""
    return json.dumps(value, sort_keys=True)


class Editor:
    def __init__(self, page, index=0):
        self.page = page
        self.element = page.locator("config-editor").nth(index)
        self.raw = self.element.locator("textarea")
        self.message = self.element.locator("[role=status]")

    def choose(self, type_name):
        name = self.raw.get_attribute("name").removesuffix("params") + self.element.get_attribute("data-type-field")
        self.page.select_option(f"[name='{name}']", type_name)

    def paste(self, value):
        self.element.locator("[data-tab=raw]").click()
        self.raw.fill(value if isinstance(value, str) else json.dumps(value))
        self.element.locator("[data-tab=form]").click()

    def field(self, label):
        return self.element.get_by_label(label, exact=True)

    def button(self, name):
        return self.element.get_by_role("button", name=name, exact=True)

    def edit_and_undo(self):
        """Makes the form write the JSON, which it otherwise leaves untouched."""
        before = self.value()
        field = self.element.locator("input[type=text]:visible").first
        text = field.input_value()
        field.fill(text + "x")
        assert self.value() != before
        field.fill(text)

    def value(self):
        return exactly(json.loads(self.raw.input_value()))


def _open(page, url, name):
    page.goto(url)
    page.fill("[name=name]", name)
    organization = page.locator("select[name=organization]")
    if organization.count() and not organization.input_value():
        organization.select_option(index=1)


def open_format_page(page, name, kind="inputformat"):
    _open(page, f"/admin/files/{kind}/add/", name)
    return Editor(page)


def open_step_page(page, name):
    _open(page, "/admin/jobs/project/add/", name)


def save(page, succeeds=True):
    with page.expect_navigation():
        page.click("[name=_continue]")
    expect(page.locator(".messagelist .success" if succeeds else ".errornote")).to_be_visible()
