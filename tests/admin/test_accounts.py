"""Signing in, managing members, and `adduser`."""

import io

import pytest
from django.core.management import CommandError, call_command

from imports.accounts.models import Membership, User

MEMBERS = "/admin/accounts/membership/"
PASSWORD = "plum-orchard-42"


def sign_in(client, username, password="correct horse"):
    return client.post("/admin/login/", {"username": username, "password": password})


def test_membership_alone_opens_the_admin(client, make_user):
    user = make_user("viewer")
    assert sign_in(client, user.username).status_code == 302
    assert client.get("/admin/jobs/job/").status_code == 200
    user.memberships.all().delete()
    assert client.get("/admin/jobs/job/").status_code == 302
    assert "not a member of any organization" in sign_in(client, user.username).text


def test_repeated_failures_lock_the_sign_in(client, make_user):
    user = make_user("admin")
    for _ in range(5):
        sign_in(client, user.username, "wrong")
    response = sign_in(client, user.username)
    assert response.status_code == 429
    assert "Too many failed attempts" in response.text


def test_an_admin_adds_a_member_who_can_sign_in(client, client_as, organization):
    fields = {"organization": organization.pk, "username": "new", "password": PASSWORD, "role": "member"}
    assert client_as("admin").post(f"{MEMBERS}add/", fields | {"is_superuser": "on"}).status_code == 302
    user = User.objects.get(username="new")
    assert (user.roles, user.is_superuser) == ({organization.pk: "member"}, False)
    assert sign_in(client, "new", PASSWORD).status_code == 302


@pytest.mark.parametrize(
    ("username", "password", "message"),
    [
        ("OUTSIDER", "", "username is taken"),
        ("insider", "", "already a member"),
        ("new", "", "needs a password"),
        ("new", "1234", "too short"),
    ],
)
def test_members_that_cannot_be_added(
    client_as, make_user, organization, other_organization, username, password, message
):
    make_user("viewer", other_organization, "outsider")
    make_user("viewer", organization, "insider")
    fields = {"organization": organization.pk, "username": username, "password": password, "role": "admin"}
    assert message in client_as("admin").post(f"{MEMBERS}add/", fields).text
    assert Membership.objects.count() == 3


@pytest.mark.parametrize("reach", ["only here", "another organization", "superuser"])
def test_an_admin_sets_passwords_only_of_accounts_that_reach_no_further(
    client_as, make_user, other_organization, reach
):
    user = make_user("viewer")
    member = user.memberships.get()
    if reach == "another organization":
        user.memberships.create(organization=other_organization)
    User.objects.filter(pk=user.pk).update(is_superuser=reach == "superuser")

    response = client_as("admin").post(f"{MEMBERS}{member.pk}/change/", {"role": "it", "password": PASSWORD})

    assert response.status_code == 302
    user = User.objects.get(pk=user.pk)
    assert user.roles[member.organization_id] == "it"
    assert user.check_password(PASSWORD) == (reach == "only here")


def test_an_admin_cannot_demote_themselves_or_open_accounts(client_as):
    client = client_as("admin")
    own = f"{MEMBERS}{client.user.memberships.get().pk}"
    assert client.get(f"{own}/change/").status_code == 200
    assert client.post(f"{own}/change/", {"role": "viewer"}).status_code == 403
    assert client.post(f"{own}/delete/", {"post": "yes"}).status_code == 403
    for page in ("", "add/", f"{client.user.pk}/change/", f"{client.user.pk}/password/"):
        assert client.get(f"/admin/accounts/user/{page}").status_code == 403


def test_adduser(db):
    def adduser(name, role):
        out = io.StringIO()
        call_command("adduser", name, organization="Fresh", role=role, stdout=out)
        return out.getvalue()

    password = adduser("kim", "viewer").split()[-1]
    assert "Password" not in adduser("kim", "manager")
    member = Membership.objects.get()
    assert (member.organization.name, member.role, member.user.check_password(password)) == ("Fresh", "manager", True)
    with pytest.raises(CommandError, match="valid username"):
        adduser("no spaces", "viewer")
