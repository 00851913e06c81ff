"""Every route, as each role of another organization and as nobody: nothing of the victim's shows, and none changes."""

import pytest

from imports.accounts import scoped_admin
from imports.accounts.models import Organization, Role, User
from tests.admin.tenant import Tenant
from tests.admin.walking import MODELS, Visitor, all_rows, calls_on

MARK = "hushhush"
OPEN_TO_ALL = {
    "health",
    "readiness",
    "login",
    "signed_in",
    "schema",
    "docs",
    "admin_password_reset",
    "password_reset_confirm",
}


def rows_of(victim):
    """Its organization and its owner, each row that holds the mark, and all that refers to those, however remotely."""
    rows = list(all_rows())
    found, known = {}, {(Organization, victim.organization.pk), (User, victim.user.pk)}
    while True:
        for model, row in rows:
            references = {(key.related_model, row[key.column]) for key in model._meta.fields if key.is_relation}
            if known & {(model, row.get("id")), *references} or MARK in str(row):
                found[model, row.get("id")] = row
        if found.keys() <= known:
            return found
        known |= found.keys()


def trespasses(own, theirs):
    """Each call as the visitor's own and as the victim's, then with one of the victim's values at a time."""
    for mine, other in zip(calls_on(own), calls_on(theirs), strict=True):
        foreign = [name for name in other.parameters if other.parameters[name] != mine.parameters[name]]
        if foreign:
            yield other, True
        if len(other.parameters) > 1:
            yield from ((mine.with_parameter(name, other.parameters[name]), True) for name in foreign)
        swapped = [name for name in other.fields if other.fields[name] != mine.fields[name]]
        yield from ((mine.with_field(name, other.fields[name]), False) for name in swapped)
        if not mine.parameters and not swapped and mine.method == "GET" and mine.route not in OPEN_TO_ALL:
            yield mine, False


def is_refusal(call, outcome):
    """Django's own pages answer an unknown id by going home, and an object's bare address by adding "change/"."""
    harmless = ("/admin/", f"/admin/login/?next={call.path}", f"{call.path}change/")
    return outcome.status in (401, 403, 404, 405) or outcome.headers.get("Location", "").split("%3F")[0] in harmless


def breaches(visitor, victim, calls):
    before = rows_of(victim)
    for call, must_be_refused in calls:
        outcome = visitor.make(call, lambda: rows_of(victim))
        echoed = MARK in str(call.fields)  # a search shows its own words
        if outcome.status >= 500 or (must_be_refused and not is_refusal(call, outcome)):
            yield f"answered {outcome.status} {outcome.headers['messages']}: {call}"
        if (victim.text if echoed else MARK) in outcome.text.lower():
            yield f"shown: {call}"
        if outcome.found not in (None, before):
            yield f"changed: {call}"


@pytest.fixture
def victim(db):
    return Tenant(MARK, f"{MARK}-text")


def test_no_route_reaches_another_organization(victim):
    assert {model for model, _ in rows_of(victim)} >= {model for model in MODELS if hasattr(model, "organization_path")}
    own = Tenant("own")
    calls = list(trespasses(own, victim))
    visitors = {role: Visitor(own.add_user(role), own.organization) for role in Role.values}
    found = [f"{role} {breach}" for role, visitor in visitors.items() for breach in breaches(visitor, victim, calls)]

    anonymous = [(call, call.route not in OPEN_TO_ALL) for call in calls_on(victim)]
    found += [f"nobody {breach}" for breach in breaches(Visitor(), victim, anonymous)]
    assert not found, "\n".join(found)


def test_the_walk_notices_broken_scoping(victim, monkeypatch):
    own = Tenant("own")
    monkeypatch.setattr(scoped_admin, "scoped", lambda rows, *how: rows)
    calls = [entry for entry in trespasses(own, victim) if entry[0].route in ("sftp_key_add", "sftp_key_changelist")]
    found = list(breaches(Visitor(own.user, own.organization), victim, calls))
    assert {breach.split(":")[0] for breach in found} >= {"shown", "changed"}
