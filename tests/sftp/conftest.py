"""The real SFTP server in a thread of the test's process, so that tests can look at its database."""

import asyncio
import gc
import socket
import threading

import pytest

from imports.deliveries.sftp import keys, names, server
from imports.deliveries.sftp.models import Key
from tests.sftp.clients import Sender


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
    def make(organization):
        sender = Sender(tmp_path / f"sender-{organization.pk}", port, names.username(organization.pk))
        sender.trust(f"[127.0.0.1]:{port} {keys.host().public_key}")
        line, fingerprint = keys.parse_public_key(sender.public_key)
        sender.key = Key.objects.create(organization=organization, name="ERP", public_key=line, fingerprint=fingerprint)
        return sender

    return make


@pytest.fixture
def sender(make_sender, organization):
    return make_sender(organization)
