"""Passwords, the throttle on guessing them, and who can read the data folder."""

import io
import os
import stat
import subprocess
import sys
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.core.management import call_command
from django.db.models import F
from django.test import Client

from imports.accounts.models import User

PROXY = "10.0.0.1"


def sign_in(client, user, password="correct horse", fields=None, **request):
    form = {"username": str(user), "password": password, **(fields or {})}
    return client.post("/admin/login/", form, **request).status_code


def let_pass(minutes):
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=minutes))
    User.objects.update(password_set_at=F("password_set_at") - timedelta(minutes=minutes))


def fail_as(*names, **request):
    return [sign_in(Client(), name, "wrong", **request) for name in names]


def settings_with(folder, code, **variables):
    """Runs code under the product's own settings, with a umask that hides nothing."""
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "sdm.settings", "SDM_DATA_DIR": str(folder), **variables}
    command = [sys.executable, "-c", f"from sdm.settings import *; {code}"]
    return subprocess.run(command, env=environment, umask=0, capture_output=True, text=True, check=True).stdout.strip()


def test_there_is_no_account_and_no_password_to_begin_with(db):
    assert not User.objects.exists()
    for name in ("kim", "lee"):
        call_command("adduser", name, organization="Fresh", role="admin", stdout=(out := io.StringIO()))
    password = out.getvalue().split()[-1]
    assert len(password) == 16
    assert [user.check_password(password) for user in User.objects.all()] == [False, True]


@pytest.mark.parametrize(
    "disguise",
    [
        lambda n: {"headers": {"X-Forwarded-For": f"192.0.2.{n}", "User-Agent": f"Browser {n}"}},
        lambda n: {"fields": {"note\0": "\0"}, "query_params": {"next": "\0"}},
    ],
    ids=["other headers", "NUL"],
)
def test_five_failures_lock_however_they_are_sent(client, make_user, disguise):
    user = make_user("admin")
    assert [sign_in(client, user, "wrong", **disguise(n)) for n in range(5)] == [200, 200, 200, 200, 429]
    assert sign_in(client, user) == 429


def test_trying_during_a_lockout_does_not_prolong_it(client, make_user):
    user = make_user("admin")
    fail_as(*[user] * 5)
    let_pass(10)
    assert [sign_in(client, user), *fail_as(user)] == [429, 429]
    let_pass(6)
    assert sign_in(client, user) == 302


@pytest.mark.parametrize("others", [0, 20], ids=["of the name", "of the address too"])
def test_a_new_password_ends_a_lockout(client, client_as, make_user, others):
    user, admin = make_user("viewer"), client_as("admin")
    let_pass(60)
    fail_as(*[user] * 5, *range(others))
    assert sign_in(client, user) == 429
    admin.post(
        f"/admin/accounts/membership/{user.memberships.get().pk}/change/", {"role": "it", "password": "plum-4242"}
    )
    assert sign_in(client, user, "plum-4242") == 302


def test_an_address_that_fails_under_many_names_is_locked_for_a_while(make_user):
    insider, user = make_user("viewer"), make_user("admin")
    let_pass(60)
    assert set(fail_as(*range(19))) == {200}
    assert sign_in(Client(), insider) == 302  # which earns no further guesses
    assert fail_as(19, 20) == [200, 429]
    assert sign_in(Client(), user) == 429
    assert sign_in(Client(), user, REMOTE_ADDR="192.0.2.8") == 302
    let_pass(16)
    assert sign_in(Client(), user) == 302


def test_a_guesser_at_a_shared_address_cannot_lock_people_out_of_their_own_browsers(client, make_user):
    user, colleague = make_user("admin"), make_user("viewer")
    let_pass(60)
    assert sign_in(client, user) == 302
    client.post("/admin/logout/")
    fail_as(*[user] * 5, *range(20))
    assert [sign_in(Client(), user), sign_in(client, colleague), sign_in(client, user)] == [429, 429, 302]
    client.post("/admin/logout/")
    assert [sign_in(client, user, "wrong") for _ in range(5)] == [200, 200, 200, 200, 429]
    assert sign_in(client, user) == 429


def test_spelling_the_name_differently_gives_no_further_guesses(client, make_user):
    make_user("admin", name="kim")
    for name in ("kim", " kim", "kim ", "ｋim", "kｉm"):  # the form makes all of these "kim"
        sign_in(client, name, "wrong")
    assert sign_in(client, "kiｍ") == 429


@pytest.mark.parametrize(
    "seen_as", ["192.0.2.7", "192.0.2.7:{n}", "::ffff:192.0.2.7", "[2001:db8::{n}]:443", "unknown"]
)
def test_behind_the_proxy_a_guesser_is_locked_out_and_the_owner_is_not(client, make_user, settings, tmp_path, seen_as):
    settings.AXES_CLIENT_IP_CALLABLE = settings_with(
        tmp_path, "print(AXES_CLIENT_IP_CALLABLE)", SDM_BEHIND_TLS_PROXY="true"
    )
    user = make_user("admin")

    def through_proxy(password, forwarded):
        return sign_in(client, user, password, REMOTE_ADDR=PROXY, headers={"X-Forwarded-For": forwarded})

    for n in range(1, 6):
        through_proxy("wrong", f"198.51.100.{n}, {seen_as.format(n=n)}")
    assert through_proxy("correct horse", seen_as.format(n=6)) == 429
    assert through_proxy("correct horse", "192.0.2.8") == 302


@pytest.mark.parametrize("mode", [0o755, 0o1777], ids=["an open folder", "a shared folder"])
def test_other_users_of_the_machine_can_read_nothing(tmp_path, mode):
    tmp_path.chmod(mode)
    files = "DATABASES['default']['NAME'], SDM_BROKER_FILE"
    settings_with(
        tmp_path, f"import sqlite3; [sqlite3.connect(file).execute('CREATE TABLE t (a)') for file in ({files})]"
    )

    def is_private(path):
        return not stat.S_IMODE(path.stat().st_mode) & 0o077

    assert is_private(tmp_path) == (mode == 0o755)
    assert {path.name: is_private(path) for path in tmp_path.iterdir()} == dict.fromkeys(
        ["secret_key", "sdm.sqlite3", "broker.sqlite3", "tmp"], True
    )


def test_a_stored_file_is_private_and_has_no_address_of_its_own(client_as, make_project, make_job):
    stored, client = make_job(make_project(), run=False).uploads[0].file, client_as("admin")
    assert stat.S_IMODE(os.stat(stored.path).st_mode) == 0o600
    for prefix in ("/", "/media/", "/files/", "/static/", "/admin/"):
        assert client.get(prefix + stored.name).status_code == 404
