"""PuTTY's psftp and lftp, which share no SFTP code with OpenSSH."""

import os
import signal
import subprocess
import time

import pytest

from imports.deliveries.sftp import incoming, keys
from imports.deliveries.sftp.models import Delivery, State
from tests.admin.lists import articles
from tests.e2e.service import wait_for
from tests.sftp.clients import Lftp, Psftp, arrived_bytes
from tests.sftp.test_transfers import delivered

TEXT = articles(20_000, "bolt " * 20).encode()


@pytest.fixture(params=[Psftp, Lftp])
def client(request, sender):
    return request.param(sender, keys.host().fingerprint)


@pytest.fixture
def slowly(monkeypatch):
    """psftp has no limit on its rate, so the server takes its time until the test undoes this."""
    write = incoming.Incoming.write

    def slow_write(self, offset, data):
        time.sleep(len(data) / 1_000_000)
        write(self, offset, data)

    monkeypatch.setattr(incoming.Incoming, "write", slow_write)
    return monkeypatch


def run(client, *lines):
    done = client.sender.run(*client.command(*lines))
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_everyday_commands(client, sender):
    sender.write("a.csv", TEXT), sender.write("Größe 1.part", "one")
    run(client, "put a.csv", 'put "Größe 1.part"', 'mv "Größe 1.part" b.csv', "chmod 600 b.csv")
    sender.write("a.csv", "shorter")
    listing = run(client, "put a.csv", "mv b.csv c.csv", "rm a.csv", "get c.csv", "ls").splitlines()[-1]
    assert listing.endswith("c.csv") and sender.read("c.csv") == b"one"
    assert delivered() == [("a.csv", TEXT), ("b.csv", b"one"), ("a.csv", b"shorter"), ("c.csv", b"one")]


def test_a_refusal_reaches_the_client(client, sender, settings):
    settings.SDM_LIMITS = {"file_bytes": 1000}
    sender.write("a.csv", TEXT)
    assert sender.run(*client.command("put a.csv")).returncode != 0
    assert delivered() == []


@pytest.mark.parametrize(("stop", "again"), [(signal.SIGINT, "put"), (signal.SIGKILL, "reput")])
def test_a_cancelled_upload_is_not_published_and_the_whole_file_is(
    client, sender, fed_by, work, slowly, tmp_path, stop, again
):
    master_list = fed_by("a.csv", mode="upsert")
    sender.write("a.csv", articles(3, "earlier"))
    run(client, "put a.csv"), work()
    sender.write("a.csv", TEXT)
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(client.command("put a.csv"), cwd=sender.folder, process_group=0, **quiet) as process:
        wait_for(lambda: arrived_bytes(tmp_path), "the first bytes")
        os.kill(process.pid, stop)
    slowly.undo()
    wait_for(lambda: not Delivery.objects.filter(state=State.OPEN).exists(), "the server to notice")
    assert work() == []

    run(client, f"{again} a.csv")
    [whole] = work()
    assert whole.uploads[0].file.read() == TEXT
    master_list.refresh_from_db()
    assert (master_list.live.number, master_list.live.records) == (2, 20_000)


def test_lftp_closes_the_file_of_a_job_that_its_user_kills(sender, fed_by, work):
    fed_by("a.csv")
    lftp = Lftp(sender, keys.host().fingerprint)
    sender.write("a.csv", TEXT)
    run(lftp, "ls", "set net:limit-rate 100000", "put a.csv &", "sleep 1", "kill all", "ls")
    [half] = work()
    assert half.is_held and 0 < half.uploads[0].size < len(TEXT)
    run(lftp, "put a.csv")
    assert [job.version.number for job in work()] == [1]
