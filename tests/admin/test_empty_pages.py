"""In a new organization, every page of the menu says what to do first, whatever the user's role."""

import pytest
from bs4 import BeautifulSoup


@pytest.mark.parametrize("role", ["viewer", "admin"])
def test_each_empty_page_says_what_to_do(client_as, role):
    client = client_as(role)
    menu = [entry["admin_url"] for app in client.get("/admin/").context["available_apps"] for entry in app["models"]]
    pages = {address: BeautifulSoup(client.get(address, follow=True).text, "html.parser") for address in menu}
    empty = {address: page for address, page in pages.items() if not page.select("#content tbody tr")}
    assert len(empty) > 8
    assert [address for address, page in empty.items() if not page.select("#content .sdm-intro")] == []
    offered = {link["href"] for page in empty.values() for link in page.select("#content .sdm-intro a[href^='/']")}
    assert [address for address in offered if client.get(address, follow=True).status_code != 200] == []
