"""Signing in, managing members, and `adduser`."""

import io
from importlib import import_module

import pytest
from django.apps import apps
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
        ("new", "", "needs an e-mail address or a password"),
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


def add_member(admin, user, password=""):
    fields = {"organization": admin.user.memberships.get().organization_id, "role": "it", "password": password}
    return admin.post(f"{MEMBERS}add/", fields | {"username": user.username.upper()})


@pytest.mark.parametrize("password", ["", PASSWORD], ids=["with the old password", "with a new one"])
@pytest.mark.parametrize("in_bulk", [False, True])
def test_only_their_own_admin_adds_a_removed_member_back(
    client, client_as, make_user, other_organization, password, in_bulk
):
    admin, user = client_as("admin"), make_user("viewer")
    member = user.memberships.get().pk
    chosen = {"action": "delete_selected", "_selected_action": member, "post": "yes"}
    admin.post(MEMBERS if in_bulk else f"{MEMBERS}{member}/delete/", chosen)
    assert not user.memberships.exists()
    assert "username is taken" in add_member(client_as("admin", other_organization), user, password).text
    assert add_member(admin, user, password).status_code == 302
    assert user.memberships.get().role == "it"
    assert sign_in(client, user.username, password or "correct horse").status_code == 302


def test_adding_back_opens_no_other_organization_to_an_admin(client_as, make_user, organization, other_organization):
    admin, rival, user = client_as("admin"), client_as("admin", other_organization), make_user("viewer")
    elsewhere = user.memberships.create(organization=other_organization)
    user.memberships.filter(organization=organization).delete()
    assert "already has a password" in add_member(admin, user, PASSWORD).text
    rival.post(f"{MEMBERS}{elsewhere.pk}/change/", {"role": "viewer", "password": PASSWORD})
    assert "username is taken" in add_member(admin, user).text  # the rival could sign in with that account


def test_a_member_who_was_removed_under_the_release_can_be_added_back(client_as, make_user):
    admin, user = client_as("admin"), make_user("viewer")
    admin.post(f"{MEMBERS}{user.memberships.get().pk}/delete/", {"post": "yes"})
    user.former_organizations.clear()
    import_module("imports.accounts.migrations.0003_find_former_members").find_former_members(apps, None)
    assert add_member(admin, user).status_code == 302


def test_deleting_a_user_or_an_organization_leaves_no_former_member(make_user, other_organization):
    make_user("viewer").delete()
    make_user("viewer", other_organization)
    other_organization.delete()
    assert not User.former_organizations.through.objects.exists()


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
