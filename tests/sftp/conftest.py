"""The real SFTP server in a thread of the test's process, so that tests can look at its database."""

import asyncio
import gc
import socket
import threading

import pytest

from imports.deliveries.sftp import keys, names, server
from imports.deliveries.sftp.folder import Folder
from imports.deliveries.sftp.models import Key
from imports.deliveries.sftp.tasks import match_files
from imports.jobs.models import Job, Status
from tests.admin.lists import add_list, articles
from tests.sftp.clients import Sender
from tests.worker import run_here


@pytest.fixture
def port(transactional_db, settings, tmp_path):
    settings.FILE_UPLOAD_TEMP_DIR = tmp_path
    listener, stopping, loop = socket.create_server(("127.0.0.1", 0)), asyncio.Event(), asyncio.new_event_loop()
    serving = server.serve(listener, keys.host().private_key, stopping)

    def run():
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(serving)

    thread = threading.Thread(target=run)
    thread.start()
    yield listener.getsockname()[1]
    loop.call_soon_threadsafe(stopping.set)
    thread.join()
    gc.collect()  # closes the database connections of the server's threads


@pytest.fixture
def make_sender(port, tmp_path):
    def make(organization, supplier=None):
        username = names.username(organization.pk, supplier and supplier.pk)
        sender = Sender(tmp_path / f"sender-{username}", port, username)
        sender.trust(f"[127.0.0.1]:{port} {keys.host().public_key}")
        line, fingerprint = keys.parse_public_key(sender.public_key)
        owner = {"organization": organization, "supplier": supplier}
        sender.key = Key.objects.create(**owner, name="ERP", public_key=line, fingerprint=fingerprint)
        return sender

    return make


@pytest.fixture
def sender(make_sender, organization):
    return make_sender(organization)


@pytest.fixture
def work(organization):
    def run():
        match_files(organization.pk)
        return [run_here(job) for job in Job.objects.filter(status=Status.QUEUED).order_by("pk")]

    return run


@pytest.fixture
def folder(organization):
    return Folder(Key.objects.create(organization=organization, name="ERP"))


@pytest.fixture
def put(folder, tmp_path, work):
    """Returns the jobs that came of it."""

    def send(name, text=None, match=True):
        (tmp_path / "draft").write_text(text or articles(2, name))
        folder.finish(folder.begin(name), tmp_path / "draft")
        return work() if match else None

    return send


@pytest.fixture
def fed_by(organization):
    return lambda *patterns, **fields: add_list(organization, config={"file_name_patterns": patterns}, **fields)
