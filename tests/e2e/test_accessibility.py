"""axe-core finds no fault of keyboard use, labelling or contrast on any page, in light or dark."""

from collections import defaultdict
from importlib.resources import files
from urllib.parse import urlencode

import pytest
from playwright.sync_api import sync_playwright

from tests.admin.tenant import Tenant, signed_in
from tests.admin.walking import calls_on
from tests.programs import require_program

pytestmark = [pytest.mark.browser, pytest.mark.long]
AXE = (files("axe_playwright_python") / "axe.min.js").read_text()
ALL = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], "resultTypes": ["violations"]}
CONTRAST = ALL | {"runOnly": ["color-contrast"]}


def faults_on(page, part="html"):
    page.evaluate(AXE)
    for scheme, rules in (("light", ALL), ("dark", CONTRAST)):
        page.emulate_media(color_scheme=scheme)
        page.evaluate(
            "document.getAnimations().forEach((each) => each.effect.getTiming().iterations < 9 && each.finish())"
        )
        for fault in page.evaluate("(how) => axe.run(...how).then((found) => found.violations)", [part, rules]):
            for node in fault["nodes"]:
                yield (
                    f"{fault['id']} ({scheme})",
                    f"{node['html'][:140]} {node['failureSummary'].splitlines()[1][:170]}",
                )


def pages_of(tenant, client):
    """One address for each kind of page, which is known by its templates."""
    found = {}
    for call in calls_on(tenant):
        if call.method == "GET" and call.path.startswith("/admin/"):
            response = client.get(address := f"{call.path}?{urlencode(call.fields)}")
            if response.status_code == 200 and not response.streaming and b"<html" in response.content[:200]:
                found.setdefault(frozenset(template.name for template in response.templates), address)
    return list(found.values())


def test_every_page_is_accessible(live_server, transactional_db):
    tenant = Tenant("own")
    client, found = signed_in(tenant.user), defaultdict(dict)
    addresses = ["/admin/login/", "/admin/password/", *pages_of(tenant, client)]
    assert len(addresses) > 60
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=require_program("chromium")).new_page()
        page.set_content('<p style="color: #ccc">pale</p>')
        assert "color-contrast (light)" in dict(faults_on(page))
        for number, address in enumerate(addresses):
            if number == 2:
                cookies = client.cookies.items()
                page.context.add_cookies([{"name": n, "value": c.value, "url": live_server.url} for n, c in cookies])
            page.goto(live_server.url + address)
            for rule, element in faults_on(page, "html" if number < 8 else "#content"):  # the frame repeats
                found[rule].setdefault(element, address)
    assert not found, "\n".join(f"{rule} {at}: {what}" for rule, each in found.items() for what, at in each.items())
