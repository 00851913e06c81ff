"""Every route, as each role of the owning organization, of another, and as nobody."""

import pytest
from django.test import Client
from django.urls import reverse

from imports.accounts.models import Role
from imports.api.urls import router
from imports.webhooks.models import Call

MEMBERS_MAY = {"job-list", "job-cancel", "job-retry", "job-accept", "list-imports"}
MEMBERS_MAY |= {"job-answers", "job-fix", "job-drop", "job-undo", "job-apply", "source-fetch"}
GO_WITH_OTHERS = ("source-detail", "destination-detail", "supplier-revoke-link")  # so they are deleted first


@pytest.fixture
def calls(api_as, make_user):
    """(route, method, path) for all that the router serves, on rows of the first organization."""
    owner = api_as(user=make_user("admin", name="owner"))
    ids = {
        "input-format": owner.add("input-formats/", name="Secret", file_type="csv"),
        "output-format": owner.add("output-formats/", name="Secret"),
        "project": owner.add("projects/", name="Secret"),
        "list": owner.add("lists/", name="Secret", list_type="articles"),
    }
    layout = owner.add("projects/", name="Secret layout", key=["sku"])
    ids["supplier"] = owner.add("suppliers/", name="Secret", project=layout)
    ids["source"] = owner.add("sources/", supplier=ids["supplier"], url="https://secret.example/")
    owner.finished(owner.upload("jobs/", supplier=ids["supplier"]))
    ids["job"] = owner.finished(owner.upload(f"lists/{ids['list']}/imports/", b"article_id1\nSecret\n"))["id"]
    ids["destination"] = owner.add("destinations/", name="Secret", project=layout, url="https://secret.example/")
    ids["webhook"] = owner.add("webhooks/", url="https://secret.example/", events=["job.done"])
    call = Call.objects.create(webhook_id=ids["webhook"], event_number=1, body="{}")
    link = owner.add(f"suppliers/{ids['supplier']}/links/")
    found = []
    for route in router.urls:
        values = {"pk": next((pk for name, pk in ids.items() if route.name.startswith(f"{name}-")), None)}
        values |= {"name": "output.csv", "number": 1, "call_id": call.pk, "link_id": link}
        path = reverse(f"api:{route.name}", kwargs={name: values[name] for name in route.pattern.regex.groupindex})
        found += [(route.name, method, path.removeprefix("/api/v1/")) for method in route.callback.actions]
    return sorted(
        (call for call in found if call[1] != "head"),
        key=lambda call: (call[1] == "delete", call[0] not in GO_WITH_OTHERS),
    )


def test_nobody_gets_in_without_a_token(calls):
    assert {Client().generic(method.upper(), f"/api/v1/{path}").status_code for _, method, path in calls} == {401}


@pytest.mark.parametrize("role", Role.values)
def test_another_organization_finds_nothing(calls, api_as, other_organization, role):
    api = api_as(role, other_organization)
    for route, method, path in calls:
        response = getattr(api, method)(path)
        if not route.endswith("-list"):
            assert response.status_code == 404, (method, path)
        elif method == "get":
            assert response.json()["count"] == 0, path


@pytest.mark.parametrize("role", Role.values)
def test_each_role_does_what_it_may_and_no_more(calls, api_as, role):
    api = api_as(role)
    for route, method, path in calls:
        allowed = method == "get" or role in ("manager", "it", "admin") or (role == "member" and route in MEMBERS_MAY)
        assert getattr(api, method)(path).status_code in ((200, 201, 202, 204, 400, 409) if allowed else (403,)), path


def test_another_organizations_id_in_a_body_is_not_found(api, api_as, other_organization):
    them, project = api_as("admin", other_organization), api.add("projects/", name="Mine")
    theirs = them.add("input-formats/", name="Own", file_type="csv")
    answers = [
        api.upload("jobs/", project=them.add("projects/", name="Theirs")),
        api.upload("jobs/", project=project, input_format=them.add("input-formats/", name="Theirs", file_type="csv")),
        api.upload("dry-runs/", list=them.add("lists/", name="Theirs", list_type="articles")),
        api.patch(f"projects/{project}/", {"output_formats": [them.add("output-formats/", name="Theirs")]}),
        api.upload("jobs/", supplier=them.add("suppliers/", name="T", project=them.add("projects/", name="T"))),
        api.post("suppliers/", {"name": "Mine", "project": them.add("projects/", name="U")}),
        api.post("suppliers/", {"name": "M", "project": project, "input_formats": [theirs]}),
    ]
    assert [answer.status_code for answer in answers] == [404] * 7
