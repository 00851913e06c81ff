"""Opens the SFTP server's port."""

import os
import socket

from django.conf import settings


class CannotListen(Exception):
    pass


def listen() -> socket.socket:
    address, port = settings.SDM_SFTP_BIND, settings.SDM_SFTP_PORT
    try:
        return socket.create_server((address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET)
    except (OSError, OverflowError) as error:
        reason = os.strerror(number) if (number := getattr(error, "errno", None) or 0) > 0 else error
        raise CannotListen(
            f"SFTP cannot listen on {address} port {port}: {reason}. Free the port, or change SDM_SFTP_PORT."
        ) from error


def commands_for_serve() -> list[tuple[str, ...]]:
    """The port is opened here, so that it takes clients as soon as `serve` says that it runs."""
    if not settings.SDM_SFTP_PORT:
        return []
    try:
        return [("sftp", "--fd", str(listen().detach()))]
    except CannotListen:
        return [("sftp", "--wait-for-port")]
