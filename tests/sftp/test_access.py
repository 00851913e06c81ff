"""A key reaches its organization's /export, and nothing else."""

import asyncio

import asyncssh
import pytest

from imports.deliveries.sftp.folder import Folder
from imports.deliveries.sftp.models import Delivery, Key, State
from tests.e2e.service import wait_for
from tests.sftp.clients import arrived_bytes


def test_each_organization_has_its_own_folder(sender, make_sender, other_organization):
    rival = make_sender(other_organization)
    sender.put("a.csv", "ours")
    assert rival.sftp("ls -1") == ""
    for line in ("get a.csv", "rm a.csv", "rename a.csv b.csv"):
        assert rival.attempt(line).returncode == 1
    assert "Permission denied (publickey)" in rival.attempt("ls", username=sender.username).stderr
    rival.put("a.csv", "theirs")
    assert sender.get("a.csv") == b"ours"


def test_no_request_touches_the_machines_files(sender, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (file := outside / "file").write_text("private")
    sender.put("a.csv", "one")
    climbing, new = f"../../..{file}", str(outside / "new")

    async def try_each(sftp, connection):
        for path in (str(file), climbing):
            for request in (sftp.open, sftp.stat, sftp.lstat, sftp.remove, sftp.readlink, sftp.statvfs):
                with pytest.raises(asyncssh.SFTPError):
                    await request(path)
        for request in [
            *(sftp.symlink(str(file), "link"), sftp.link("a.csv", "link"), sftp.link(str(file), new)),
            *(sftp.rename("a.csv", new), sftp.posix_rename(str(file), "b.csv"), sftp.open(new, "wb")),
            *(sftp.mkdir(new), sftp.mkdir("sub"), sftp.rmdir(str(outside)), sftp.listdir(str(outside))),
            *(sftp.truncate(str(file), 0), sftp.truncate("a.csv", 0), sftp.open("/a.csv", "wb")),
        ]:
            with pytest.raises(asyncssh.SFTPError):
                await request
        return await sftp.listdir("../../..")

    assert sender.requests(try_each) == [".", "..", "export"]
    assert [path.read_text() for path in outside.iterdir()] == ["private"]
    assert Delivery.objects.get().name == "a.csv"


def test_there_is_no_shell_command_or_forwarding(sender, port, tmp_path):
    async def try_each(sftp, connection):
        for request in [
            *(connection.run(), connection.run("true"), connection.run("scp -t /export")),
            *(connection.run(subsystem="other"), connection.open_connection("127.0.0.1", port)),
        ]:
            with pytest.raises(asyncssh.ChannelOpenError):
                await request
        with pytest.raises(asyncssh.ChannelListenError):
            await connection.forward_remote_port("127.0.0.1", 0, "127.0.0.1", port)
        with pytest.raises(asyncssh.ChannelListenError):
            await connection.forward_remote_path(str(tmp_path / "listens"), str(tmp_path / "answers"))

    sender.requests(try_each)


def test_a_deleted_key_stops_working_at_once(sender, tmp_path):
    sender.write("a.csv", bytes(60_000_000))
    folder, process = Folder(Key.objects.get()), sender.start_slowly("a.csv")
    wait_for(lambda: arrived_bytes(tmp_path), "the first bytes")
    assert Key.objects.get().last_used_at
    sender.key.delete()
    with pytest.raises(PermissionError):
        folder.listing()
    assert process.wait() != 0
    assert wait_for(Delivery.objects.filter(state=State.BROKEN).first, "the end of the upload").size < 30_000_000
    assert "Permission denied (publickey)" in sender.attempt("ls").stderr


def test_open_files_are_limited(sender):
    async def open_many(sftp, connection):
        await asyncio.gather(*[sftp.open("a.csv") for _ in range(64)])
        with pytest.raises(asyncssh.SFTPFailure, match="at most 64"):
            await sftp.open("a.csv")

    sender.put("a.csv", "one")
    sender.requests(open_many)
