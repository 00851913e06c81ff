"""Managing keys in the admin, and what it says about connecting."""

import asyncssh
import pytest

from imports.accounts.models import Role
from imports.deliveries.sftp import keys
from imports.deliveries.sftp.models import Key

KEYS = "/admin/sftp/key/"
PAIR = asyncssh.generate_private_key("ssh-ed25519", comment="erp@example.com")
PUBLIC = PAIR.export_public_key().decode()


def add(client, organization, text=PUBLIC):
    return client.post(f"{KEYS}add/", {"name": "ERP", "organization": organization.pk, "public_key": text})


@pytest.mark.parametrize("role", Role.values)
def test_only_it_and_admins_manage_keys(client_as, organization, role):
    client, allowed = client_as(role), role in ("it", "admin")
    assert client.get(KEYS).status_code == (200 if allowed else 403)
    add(client, organization)
    assert Key.objects.exists() == allowed


@pytest.mark.parametrize("form", ["openssh", "rfc4716", "pkcs8-pem"])
def test_the_usual_forms_are_the_same_key(client_as, organization, form):
    client = client_as("it")
    add(client, organization, PAIR.export_public_key(form).decode().replace("\n", "\r\n"))
    assert Key.objects.get().fingerprint == PAIR.get_fingerprint()
    assert "already has this key" in add(client, organization).text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PAIR.export_private_key().decode(), "This is a private key"),
        (PUBLIC + PUBLIC, "several keys"),
        (PUBLIC[:40], "not a public key"),
        ("grüß dich", "not a public key"),
        (f'from="10.0.0.1" {PUBLIC}', "not a public key"),
        (asyncssh.generate_private_key("ssh-rsa", key_size=1024).export_public_key().decode(), "too weak"),
    ],
    ids=["private", "several", "cut", "words", "options", "weak"],
)
def test_other_text_is_refused(client_as, organization, text, message):
    assert message in add(client_as("it"), organization, text).text
    assert not Key.objects.exists()


def test_keys_stay_in_their_organization(client_as, organization, other_organization):
    ours, theirs = client_as("it"), client_as("it", other_organization)
    add(ours, organization)
    key = Key.objects.get()
    add(theirs, organization, asyncssh.generate_private_key("ssh-ed25519").export_public_key().decode())
    theirs.post(f"{KEYS}{key.pk}/delete/", {"post": "yes"})
    assert list(Key.objects.all()) == [key]
    assert add(theirs, other_organization).status_code == 302  # an agency may use one key for both
    ours.post(f"{KEYS}{key.pk}/change/", {"name": "Renamed", "organization": other_organization.pk})
    assert Key.objects.get(organization=organization).name == "Renamed"
    ours.post(f"{KEYS}{key.pk}/delete/", {"post": "yes"})
    assert Key.objects.get().organization == other_organization


def test_the_page_says_how_to_connect(client_as, organization, settings):
    client, host = client_as("it"), keys.host()
    page = client.get(KEYS).text
    assert f"sftp -P 2222 org{organization.pk}@127.0.0.1<" in page
    assert host.fingerprint in page and "PRIVATE" not in page
    settings.SDM_SFTP_PUBLIC_ADDRESS = "files.example.com:22"
    page = client.get(KEYS).text
    assert f"sftp -P 22 org{organization.pk}@files.example.com<" in page
    assert f">files.example.com {host.public_key}<" in page
    settings.SDM_SFTP_PUBLIC_ADDRESS, settings.SDM_SFTP_PORT = "", 0
    assert "SFTP is turned off" in client.get(KEYS).text
