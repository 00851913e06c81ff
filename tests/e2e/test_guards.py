"""From the board to a general rise, a slip that is declined by keyboard, and going back."""

import pytest
from playwright.sync_api import expect

from tests.e2e.api import Api, new_token

LAYOUT = {"type": "normalization", "fields": [{"name": "price", "type": "number"}]}
GUARDS = [{"column": "price", "rise_percent": 10, "fall_percent": 30}]


def file(**prices):
    return "sku,title,price\n" + "".join(f"{sku},Pipe {sku},{price}\n" for sku, price in prices.items())


@pytest.fixture
def api(service):
    return Api(service.url, new_token(service, "Guarded"))


def test_a_general_rise_is_approved_and_the_slips_are_not(page, api):
    project = api.add("projects/", name="Pipes", steps=[LAYOUT], key=["sku"], guards=GUARDS)
    supplier = api.add("suppliers/", name="Rohr AG", project=project)
    first = dict.fromkeys("ABCDEFG", 100)
    for prices in (first, dict.fromkeys("ABCD", 112) | {"E": 10000, "F": 2, "G": 150}):
        job = api.finished(api.upload("jobs/", file(**prices), supplier=supplier))["id"]

    def live():
        api.finished(job)
        return {row["sku"]: int(row["price"]) for row in api.get(f"projects/{project}/records/").json()["results"]}

    page.goto("/admin/suppliers/supplier/?q=Rohr")
    page.get_by_role("link", name="7 held changes").click()
    page.get_by_role("link", name="Rises of more than 500%: 1").click()
    expect(page.locator("#rows tbody")).to_have_count(1)
    page.go_back()
    page.get_by_role("button", name="Approve these 4").dblclick()
    expect(page.get_by_role("link", name="Waiting (3)")).to_be_visible()
    assert live() == first | dict.fromkeys("ABCD", 112)
    page.go_back()
    expect(page.locator("#rows tbody")).to_have_count(3)

    page.get_by_role("button", name="Decline: E").press("Enter")
    expect(page.get_by_role("checkbox", name="F", exact=True)).to_be_focused()
    for key in ("Enter", "ArrowDown", "Space"):
        page.keyboard.press(key)
    page.get_by_role("button", name="Approve the ticked ones").press("Enter")
    expect(page.locator("#rows tbody")).to_have_count(1)
    assert live() == first | dict.fromkeys("ABCD", 112) | {"G": 150}

    page.goto(f"/admin/suppliers/supplier/{supplier}/versions/")
    page.get_by_role("button", name="Make live: Version 1").click()
    expect(page.get_by_text("Version 1 is live again.")).to_be_visible()
    assert live() == first
