"""What each role can change in its own organization, found by trying every route."""

import pytest

from imports.accounts.models import Organization, Role, User
from tests.admin.tenant import Tenant
from tests.admin.walking import Visitor, calls_on

JOBS = {"jobs_job", "jobs_jobinput", "jobs_event"}
WORK = JOBS | {"files_upload", "jobs_correction", "sftp_importrequest", "suppliers_supplier"}
WORK |= {"classification_assignment"}
WORK |= {"sources_source", "mail_mailbox", "mail_incomingmail", "mail_attachment"}
CONFIGURATION = WORK | {
    *("mail_rule", "mail_check", "sources_seenfile", "sources_fetch"),
    *("files_inputformat", "files_outputformat", "files_revision", "masterdata_masterdatalist"),
    *("jobs_project", "jobs_step", "jobs_project_output_formats", "masterdata_listversion", "sftp_outcome"),
    *("masterdata_liststep", "masterdata_versionuse", "links_link"),
    *("sftp_key", "sftp_delivery"),  # a deleted supplier takes its own along
    *(f"suppliers_{name}" for name in ("supplier", "supplierstep", "supplierformat", "supplierversion", "liveperiod")),
    *(
        "suppliers_declined",
        "suppliers_decision",
        "suppliers_supplierversion_holds_changes_of",
        "catalogue_lostname",
        *("masterdata_choice", "masterdata_endedchoice"),
    ),
    *("destinations_destination", "destinations_push", "destinations_destinationentry"),
    *("webhooks_webhook", "webhooks_call", "jobs_reaction"),
}
KEYS = CONFIGURATION | {"sftp_key"}
ACCOUNTS = KEYS | {"accounts_organization", "accounts_membership", "accounts_user", "accounts_apitoken"}
ACCOUNTS |= {"accounts_user_former_organizations"}


@pytest.fixture
def tenant(db):
    return Tenant("own")


def changes(visitor, tenant):
    """The tables that each route wrote to."""
    found = {}
    for call in calls_on(tenant):
        if call.method not in ("GET", "PUT"):
            outcome = visitor.make(call)
            assert outcome.status < 500, (str(call), outcome.headers)
            if outcome.written:
                found.setdefault(call.route, set()).update(outcome.written)
    return found


def test_each_role_changes_what_it_may_and_no_more(tenant):
    """Each user is also the admin of two other organizations, which must give them nothing here."""
    elsewhere, by_role = [Organization.objects.create(name=name) for name in ("Second", "Third")], {}
    for role in Role.values:
        user = tenant.add_user(role)
        for organization in elsewhere:
            user.memberships.create(organization=organization, role="admin")
        by_role[role] = changes(Visitor(user, tenant.organization), tenant)
    tables = {role: set().union(*found.values()) for role, found in by_role.items()}
    assert tables == {"viewer": JOBS, "member": WORK, "manager": CONFIGURATION, "it": KEYS, "admin": ACCOUNTS}
    assert list(by_role["viewer"]) == ["jobs_job_explain"]  # a question, which a worker answers
    assert [route for route, written in by_role["manager"].items() if "sftp_key" in written and "sftp" in route] == []
    # So the forms that other organizations try in vain are good ones.
    unused = [ending for ending in tenant.forms() if not any(route.endswith(ending) for route in by_role["admin"])]
    unused.remove("job_dry_run_accept")  # it only fills the page's editors
    assert unused == ["organization_add", "user_add", "user_change", "user_password_change"]


@pytest.mark.parametrize("end", ["removed", "deactivated"])
def test_a_former_member_is_out_at_once(tenant, end):
    user = tenant.add_user("admin")
    user.memberships.create(organization=Organization.objects.create(name="Second"))
    visitor = Visitor(user, tenant.organization)
    calls = [call for call in calls_on(tenant) if "download" in call.route and call.method == "GET"]
    assert {visitor.make(call).status for call in calls} == {200}

    if end == "removed":
        user.memberships.filter(organization=tenant.organization).delete()
    else:
        User.objects.filter(pk=user.pk).update(is_active=False)

    assert {visitor.make(call).status for call in calls} == {401, 404 if end == "removed" else 302}


def test_a_token_for_someone_who_reaches_further_stays_in_its_organization(
    client, client_as, make_user, make_project, organization, other_organization
):
    make_project(name="Ours"), make_project(organization=other_organization, name="Theirs")
    powerful = make_user("viewer")
    powerful.memberships.create(organization=other_organization, role="admin")
    User.objects.filter(pk=powerful.pk).update(is_superuser=True)
    form = {"name": "Mine", "organization": organization.pk, "user": powerful.pk}
    secret = client_as("admin").post("/admin/accounts/apitoken/add/", form).context["secret"]

    headers = {"Authorization": f"Token {secret}"}
    assert [found["name"] for found in client.get("/api/v1/projects/", headers=headers).json()["results"]] == ["Ours"]
    assert client.post("/api/v1/projects/", {"name": "New"}, "application/json", headers=headers).status_code == 403
    assert client.get("/admin/", headers=headers).status_code == 302
