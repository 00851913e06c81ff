"""What real clients do arrives whole, or not at all."""

import os
import random
import signal
from datetime import timedelta

import asyncssh
import pytest
from django.core.files.storage import FileSystemStorage
from django.utils import timezone

from imports.deliveries.sftp import folder, incoming
from imports.deliveries.sftp.models import Delivery, State
from imports.files.models import Upload
from tests.e2e.service import wait_for
from tests.sftp.clients import arrived_bytes

LARGE = random.Random(1).randbytes(12_000_000)


def delivered():
    """The name and content of each file that awaits matching."""
    due = Delivery.objects.filter(due_at__isnull=False).order_by("pk")
    return [(row.name, row.upload.file.read()) for row in due]


def break_off(sender, tmp_path, name, stop):
    sender.write(name, LARGE)
    process = sender.start_slowly(name)
    wait_for(lambda: arrived_bytes(tmp_path), "the first bytes")
    stop(process)
    assert process.wait() != 0
    return wait_for(Delivery.objects.filter(state=State.BROKEN).first, "the server to notice")


def kill(process):
    os.killpg(process.pid, signal.SIGKILL)


def kill_all_but_ssh(process):
    process.kill()


def press_ctrl_c(process):
    process.send_signal(signal.SIGINT)


def test_everyday_commands(sender):
    sender.write("a.csv", "one")
    os.utime(sender.folder / "a.csv", (0, 1_000_000_000))
    assert sender.sftp("pwd") == "Remote working directory: /export"
    sender.sftp("put -pf a.csv", "put a.csv /export/b.csv", "put a.csv export/c.csv", "cd /", "put a.csv export/d.csv")
    assert sender.sftp("ls -1 /").split() == ["/export"]
    assert sender.sftp("rm b.csv", "rename c.csv e.csv", "chmod 600 e.csv", "ls -1").split() == [
        "a.csv",
        "d.csv",
        "e.csv",
    ]
    assert "2001" in sender.sftp("ls -l").splitlines()[0]
    assert sender.get("e.csv") == b"one"
    assert sender.attempt("get b.csv").returncode == sender.attempt("rm b.csv").returncode == 1


def test_scp_overwrites_a_longer_file_and_fetches_it(sender):
    for content in (LARGE, b"short"):
        sender.write("a.csv", content)
        done = sender.run(*sender.command("scp", "-s", "-p", "a.csv", f"{sender.target}:/export/"))
        assert done.returncode == 0, done.stderr
    assert sender.run(*sender.command("scp", "-s", f"{sender.target}:a.csv", "back")).returncode == 0
    assert sender.read("back") == b"short"
    assert delivered() == [("a.csv", LARGE), ("a.csv", b"short")]


@pytest.mark.parametrize("temporary", ["a.csv.part", "a.csv.filepart", ".a.csv.X7"])
def test_a_temporary_name_is_delivered_only_by_its_rename(sender, temporary):
    sender.put("a.csv", "old")
    sender.put(temporary, "new")
    assert delivered() == [("a.csv", b"old")]
    sender.sftp(f"rename {temporary} a.csv")
    assert delivered() == [("a.csv", b"old"), ("a.csv", b"new")]
    assert sender.sftp("ls -1a").split() == [".", "..", "a.csv"]


@pytest.mark.parametrize("stop", [kill, kill_all_but_ssh, press_ctrl_c])
def test_a_broken_off_upload_spares_the_earlier_file_and_can_be_resumed(sender, tmp_path, stop):
    sender.put("a.csv", "earlier")
    broken = break_off(sender, tmp_path, "a.csv", stop)
    assert 0 < broken.size < len(LARGE)
    assert delivered() == [("a.csv", b"earlier")]
    assert sender.get("a.csv") == b"earlier"

    sender.sftp("reput a.csv")
    assert delivered() == [("a.csv", b"earlier"), ("a.csv", LARGE)]
    assert Upload.objects.count() == 2
    assert arrived_bytes(tmp_path) == 0


def test_a_broken_off_upload_cannot_be_finished_by_renaming_or_touching_it(sender, tmp_path):
    break_off(sender, tmp_path, "a.part", kill)
    assert sender.attempt("rename a.part a.csv").returncode == 1

    async def touch(sftp, connection):
        await (await sftp.open("a.part", "ab")).close()

    with pytest.raises(asyncssh.SFTPFailure, match="before it had finished"):
        sender.requests(touch)
    assert not Delivery.objects.filter(state=State.FINISHED).exists()


def test_resuming_after_the_part_has_expired_does_not_continue_the_earlier_file(sender, tmp_path):
    sender.put("a.csv", "earlier")
    part = break_off(sender, tmp_path, "a.csv", kill).upload.file
    Delivery.objects.update(arrived_at=timezone.now() - folder.RESUMABLE_FOR - timedelta(minutes=1))
    folder.delete_old_parts()
    assert not part.storage.exists(part.name)

    async def resume_from_the_listed_size(sftp, connection):
        async with sftp.open("a.csv", "r+b") as file:
            await file.write(b"tail", (await sftp.lstat("a.csv")).size)

    with pytest.raises(asyncssh.SFTPFailure, match="Send the whole file again"):
        sender.requests(resume_from_the_listed_size)
    sender.sftp("reput a.csv")
    assert delivered() == [("a.csv", b"earlier"), ("a.csv", LARGE)]


def test_a_file_shorter_than_the_client_announced_is_not_delivered(sender):
    async def cancel(sftp, connection):
        async with sftp.open("a.csv", "wb", asyncssh.SFTPAttrs(size=10)) as file:
            await file.write(b"half")

    with pytest.raises(asyncssh.SFTPFailure, match="before it had finished"):
        sender.requests(cancel)
    assert delivered() == []


def test_writes_in_any_order_and_appending(sender):
    async def send(sftp, connection):
        async with sftp.open("a.csv", "wb") as file:
            await file.write(b"def", 3)
            await file.write(b"abc", 0)
        async with sftp.open("a.csv", "ab") as file:
            await file.write(b"g", 0)

    sender.requests(send)
    assert delivered() == [("a.csv", b"abcdef"), ("a.csv", b"abcdefg")]


def test_the_size_limit_holds_while_receiving(sender, settings):
    settings.SDM_LIMITS = {"file_bytes": 1000}
    sender.put("a.csv", b"x" * 1000)
    sender.write("a.csv", LARGE)
    assert sender.attempt("put a.csv").returncode == 1
    assert "larger than the limit" in Delivery.objects.get(state=State.BROKEN).problem
    assert delivered() == [("a.csv", b"x" * 1000)]
    assert Upload.objects.count() == 1


def test_the_client_hears_of_a_failure_to_store(sender, monkeypatch, tmp_path):
    def full(*arguments):
        raise OSError(28, "No space left on device")

    sender.put("a.csv", "earlier")
    monkeypatch.setattr(FileSystemStorage, "_save", full)
    sender.write("a.csv", "later")
    assert sender.attempt("put a.csv").returncode == 1
    assert Delivery.objects.get(state=State.BROKEN).problem == incoming.NOT_STORED
    assert sender.get("a.csv") == b"earlier"
    assert arrived_bytes(tmp_path) == 0


def test_storage_needs_no_local_paths(sender, settings):
    settings.STORAGES = settings.STORAGES | {"default": {"BACKEND": "django.core.files.storage.InMemoryStorage"}}
    sender.put("a.csv", "first")
    sender.write("a.csv", "first and second")
    sender.sftp("reput a.csv")
    assert sender.get("a.csv") == b"first and second"


def test_odd_names_stay_text(sender, client_as):
    shown = {
        b"a\0b\r\n.csv": r"a\x00b\r\n.csv",
        b"Gr\xf6\xdfe.csv": r"Gr\xf6\xdfe.csv",
        "gru\u0308n\u202e.csv".encode(): r"grün\u202e.csv",
        b'<img src=x>".csv': '<img src=x>".csv',
        b"x" * 255: "x" * 255,
    }

    async def send(sftp, connection):
        for name in shown:
            async with sftp.open(name, "wb") as file:
                await file.write(b"one")
            assert (await sftp.stat(name)).size == 3
        with pytest.raises(asyncssh.SFTPError, match="at most 255"):
            await sftp.open(b"x" * 256, "wb")
        return [name for name in await sftp.listdir() if await sftp.isfile(name)]

    assert sorted(sender.requests(send)) == sorted(shown.values())
    client = client_as("viewer")
    page = client.get("/admin/sftp/delivery/").text
    assert "&lt;img src=x&gt;" in page and "<img src=x" not in page
    for row in Delivery.objects.all():
        assert b"".join(client.get(f"/admin/sftp/delivery/{row.pk}/download/").streaming_content) == b"one"
