"""Tokens: issued once, stored hashed, confined to one organization, and revocable."""

import io
import re

import pytest
from django.core.management import call_command
from django.test import Client

from imports.accounts.models import ApiToken, User
from imports.api.auth import TokenThrottle

TOKENS = "/admin/accounts/apitoken/"


def status_with(secret):
    return Client().get("/api/v1/projects/", headers={"Authorization": f"Token {secret}"}).status_code


def test_an_admin_issues_a_token_sees_it_once_and_revokes_it(client_as, make_user, organization):
    client = client_as("admin")
    response = client.post(
        TOKENS + "add/", {"name": "ERP", "organization": organization.pk, "user": make_user("it").pk}
    )
    secret = re.search(r'value="(sdm_\w+)"', response.text)[1]

    assert status_with(secret) == 200
    assert "no-store" in response["Cache-Control"]
    assert secret not in client.get(TOKENS).text + str(client.cookies) + str(ApiToken.objects.values().get())

    client.post(TOKENS, {"action": "revoke_selected", "_selected_action": ApiToken.objects.get().pk})
    assert status_with(secret) == 401


def test_adduser_prints_a_token_last(db):
    call_command(
        "adduser", "erp", "--organization", "Acme", "--role", "viewer", "--token", stdout=(out := io.StringIO())
    )
    assert status_with(out.getvalue().splitlines()[-1]) == 200


def test_tokens_are_managed_only_by_the_organizations_own_admin(client_as, api_as, organization, other_organization):
    theirs, client = api_as("admin", other_organization), client_as("admin")
    client.user.memberships.create(organization=other_organization, role="viewer")

    assert client_as("it").get(TOKENS).status_code == 403
    assert theirs.token.prefix not in client.get(TOKENS).text
    client.post(TOKENS, {"action": "revoke_selected", "_selected_action": theirs.token.pk})
    assert status_with(theirs.secret) == 200
    for user, owner in [(theirs.user, organization), (client.user, other_organization)]:
        response = client.post(TOKENS + "add/", {"name": "x", "organization": owner.pk, "user": user.pk})
        assert "Select a valid choice" in response.text


def test_a_token_follows_its_users_role_and_membership(api, organization):
    api.user.memberships.update(role="viewer")
    assert api.post("projects/", {"name": "New"}).status_code == 403

    User.objects.update(is_active=False)
    assert status_with(api.secret) == 401
    User.objects.update(is_active=True)
    assert status_with(api.secret) == 200

    api.user.memberships.all().delete()
    api.user.memberships.create(organization=organization, role="admin")
    assert status_with(api.secret) == 401


@pytest.mark.parametrize("is_superuser", [False, True])
def test_a_token_reaches_one_organization_whatever_its_user_does(api, other_organization, make_project, is_superuser):
    api.user.memberships.create(organization=other_organization, role="admin")
    User.objects.update(is_superuser=is_superuser)
    theirs = make_project(organization=other_organization)
    assert api.get("projects/").json()["results"] == []
    assert api.delete(f"projects/{theirs.pk}/").status_code == 404
    assert User.objects.get().is_superuser == is_superuser


def test_neither_a_session_nor_a_guess_opens_the_api(client_as):
    assert client_as("admin").get("/api/v1/projects/").status_code == 401
    assert {status_with(secret) for secret in ("", "sdm_0", "a b", "é")} == {401}


def test_a_runaway_client_is_told_to_wait_and_others_are_not(api_as, monkeypatch):
    monkeypatch.setattr(TokenThrottle, "THROTTLE_RATES", {"token": "3/minute"})
    TokenThrottle.cache.clear()
    runaway = api_as("viewer")
    answers = [runaway.get("jobs/") for _ in range(4)]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
    assert int(answers[-1]["Retry-After"]) <= 60
    assert api_as("member").get("jobs/").status_code == 200
