"""`sftp` alone says why it cannot start."""

import socket

import pytest
from django.core.management import CommandError, call_command


def test_a_taken_port(db, settings):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        settings.SDM_SFTP_PORT = taken.getsockname()[1]
        with pytest.raises(CommandError, match=r"Address already in use.*SDM_SFTP_PORT"):
            call_command("sftp")


@pytest.mark.parametrize(("port", "message"), [(0, "turned off"), (70_000, "cannot listen on 127.0.0.1 port 70000")])
def test_no_usable_port(db, settings, port, message):
    settings.SDM_SFTP_PORT = port
    with pytest.raises(CommandError, match=message):
        call_command("sftp")
