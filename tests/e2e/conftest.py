"""A real `serve --demo` and a browser for each test module. Give what you create a name of its own."""

import shutil

import pytest
from playwright.sync_api import Locator, expect, sync_playwright

from tests.e2e.service import Redis, Service
from tests.programs import require_program

expect.set_options(timeout=30_000)


def pytest_itemcollected(item):
    if "browser" in item.fixturenames:
        item.add_marker("browser")


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """Stopped. Copying its data is much quicker than migrating and running the examples for each module."""
    with Service(tmp_path_factory.mktemp("demo"), "--demo") as first:
        return first


@pytest.fixture(scope="module")
def service(demo, tmp_path_factory):
    copy = Service(tmp_path_factory.mktemp("service"), "--demo")
    shutil.copytree(demo.data_folder, copy.data_folder)
    copy.username, copy.password = demo.username, demo.password
    with copy:
        yield copy


@pytest.fixture(scope="module")
def session(service):
    """An HTTP client, signed in as the first administrator."""
    return service.sign_in()


@pytest.fixture
def redis(tmp_path):
    with Redis(tmp_path) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    """For a module only: while Playwright's event loop runs, Django refuses to use the database in this thread."""
    program = require_program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def locale():
    return "en-US"


@pytest.fixture
def anonymous_page(browser, service, locale):
    """Fails the test on a console error, or on a request to any other server."""
    problems = []
    with browser.new_context(base_url=service.url, locale=locale, viewport={"width": 1280, "height": 900}) as context:
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        local = (service.url, "data:", "blob:")
        page.on("request", lambda request: request.url.startswith(local) or problems.append(request.url))
        yield page
    assert problems == []


@pytest.fixture
def page(anonymous_page, service, session):
    """Signed in as the first administrator. `page.goto()` takes a path."""
    cookies = [{"name": cookie.name, "value": cookie.value, "url": service.url} for cookie in session.cookies]
    anonymous_page.context.add_cookies(cookies)
    return anonymous_page


@pytest.fixture(autouse=True)
def act_on_loaded_pages(monkeypatch):
    """Playwright acts as soon as an element exists, which can be before the page's scripts listen to it."""

    def once_loaded(action):
        def act(locator, *args, **kwargs):
            locator.wait_for(state="attached")
            locator.page.wait_for_load_state()
            return action(locator, *args, **kwargs)

        return act

    for name in ("click", "fill", "check", "uncheck", "select_option", "set_input_files"):
        monkeypatch.setattr(Locator, name, once_loaded(getattr(Locator, name)))
