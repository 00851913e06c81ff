"""Each supplier's own keys and folder."""

import pytest

from imports.deliveries.sftp import folder as folders
from imports.deliveries.sftp.folder import Folder
from imports.deliveries.sftp.models import Delivery, Key
from tests.admin.lists import articles
from tests.admin.suppliers import add_supplier, live, prices
from tests.admin.tenant import PUBLIC_KEY


@pytest.fixture
def volta(organization):
    return add_supplier(organization)


@pytest.fixture
def folder(organization, volta):
    return Folder(volta.sftp_keys.create(organization=organization, name="Volta"))


def test_a_supplier_delivers_and_reaches_nothing_else(make_sender, sender, organization, volta, fed_by, work):
    rival, master_list = add_supplier(organization, "Rival"), fed_by("*.csv")
    ours, theirs = make_sender(organization, volta), make_sender(organization, rival)
    sender.put("own.csv", articles(2))
    theirs.put("prices.csv", prices(A=1))
    theirs.put("secret.csv", prices(A=1, B=2))
    ours.write("new", prices(A=7))
    assert ours.sftp("put new prices.csv.part", "rename prices.csv.part prices.csv", "ls -1").split() == ["prices.csv"]
    for line in ("get own.csv", "get secret.csv", "rm /export/secret.csv", "rename own.csv x.csv"):
        assert ours.attempt(line).returncode != 0
    for username in (sender.username, theirs.username):
        assert "Permission denied" in ours.attempt("ls", username=username).stderr
    assert "Permission denied" in sender.attempt("ls", username=ours.username).stderr
    assert sender.sftp("ls -1").split() == ["own.csv"]

    assert {(job.channel, job.status) for job in work()} == {("sftp", "done")}
    assert (live(volta), live(rival)) == ({"A": "7"}, {"A": "1", "B": "2"})
    assert [job.name for job in (*master_list.jobs.all(), *volta.jobs.all())] == ["own.csv", "prices.csv"]
    volta.delete()
    assert "Permission denied" in ours.attempt("ls").stderr


def test_half_a_file_is_not_published(make_sender, organization, volta, work):
    sender, whole = make_sender(organization, volta), prices(A=100, B=200, C=300)
    sender.put("prices.csv", whole)
    work()

    async def vanish(sftp, connection):
        await (await sftp.open("prices.csv", "w")).write(prices(A=101))
        connection.abort()

    sender.requests(vanish)
    assert work() == []
    sender.put("prices.csv", whole[:-2])
    (job,) = work()
    assert job.is_held and job.article_versions.get().held_because.key == "held.cut_off"
    assert live(volta)["C"] == "300"
    sender.put("prices.csv", prices(A=100, B=200, C=301))
    work()
    job.refresh_from_db()
    assert (live(volta)["C"], job.status) == ("301", "cancelled")


def test_old_files_that_are_renamed_or_repeated_do_not_come_back(put, folder, volta, work):
    put("jan.csv", prices(A=100))
    put("feb.csv", prices(A=101))
    assert put("feb.csv", prices(A=101)) + put("jan.csv", prices(A=100)) + put("feb.csv.md5", "0a1b") == []
    folder.rename("jan.csv", "jan.old.csv")
    assert (work(), live(volta)) == ([], {"A": "101"})
    results = Delivery.objects.order_by("pk").values_list("result", flat=True)
    assert list(results) == ["imported", "imported", "unchanged", "outdated", "companion"]
    put("feb.csv", prices(A=102))
    put("feb.csv", prices(A=101))  # the supplier takes a change back
    assert live(volta) == {"A": "101"}


def test_files_that_wait_for_a_worker_are_delivered_in_order(put, folder, volta, work):
    for name, price in (("b.csv", 100), ("a.csv", 101), ("a.csv", 102)):
        put(name, prices(A=price), match=False)
    folder.remove("a.csv")
    assert (len(work()), work(), live(volta)) == (3, [], {"A": "102"})


def test_a_runaway_sender_is_stopped(put, folder, monkeypatch):
    monkeypatch.setattr(folders, "SUPPLIERS_UPLOADS_AN_HOUR", 1)
    put("a.csv", match=False)
    with pytest.raises(PermissionError, match="an hour"):
        folder.begin("b.csv")


def test_no_key_is_both_a_suppliers_and_the_organizations(client_as, organization, volta):
    client, key = client_as("it"), {"name": "Theirs", "public_key": PUBLIC_KEY, "organization": organization.pk}
    own, theirs = "/admin/sftp/key/", f"/admin/suppliers/supplier/{volta.pk}/sftp/"
    client.post(f"{own}add/", key)
    assert "Delete that one first" in client.post(f"{theirs}keys/add/", key).text
    Key.objects.all().delete()
    assert f"supplier{volta.pk}@" in client.post(f"{theirs}keys/add/", key, follow=True).text
    assert "already has this key" in client.post(f"{theirs}keys/add/", key).text
    assert "a key of the supplier Volta" in client.post(f"{own}add/", key).text
    page = client.get(own).text
    assert "own systems" in page and "Theirs" not in page
    client.post(f"{theirs}keys/{Key.objects.get(supplier=volta).pk}/remove/")
    assert not Key.objects.exists()
