"""The path of a web address may be a key, which only those who may set it see."""

import pytest

from imports.accounts.models import ApiToken
from imports.accounts.tokens import issue
from imports.destinations.models import Destination
from tests.admin.suppliers import prices
from tests.remotes.fetching import add_source, fetch
from tests.remotes.servers import Page


@pytest.mark.parametrize("role", ["viewer", "member", "manager"])
def test_only_those_who_configure_see_a_path(role, web, supplier, organization, client, make_user):
    web.pages["/feed/k3y"], url = Page(prices(A=1).encode()), f"{web.url}/feed/k3y"
    source = add_source(supplier, url)
    assert fetch(source) == "fetched" and "k3y" not in supplier.jobs.get().name
    destination = Destination.objects.create(organization=organization, name="ERP", project=supplier.project, url=url)
    client.force_login(user := make_user(role))
    headers = {"Authorization": f"Token {issue(ApiToken(user=user, organization=organization, name='ERP'))}"}
    pages = [
        *(f"/admin/sources/source/{ending}" for ending in ("", f"{source.pk}/change/")),
        *(f"/admin/destinations/destination/{ending}" for ending in ("", f"{destination.pk}/change/")),
        *(row.page_url() for row in (source, destination)),
    ]
    answers = [client.get(page, follow=True) for page in pages]
    answers += [client.get(f"/api/v1/{name}/", headers=headers) for name in ("sources", "destinations")]
    assert {(web.url in answer.text, "k3y" in answer.text) for answer in answers} == {(True, role == "manager")}
