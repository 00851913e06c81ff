"""One fetch of a source, by the protocol of its address."""

from django.conf import settings

from imports.deliveries.sources import folders, web
from imports.deliveries.sources.models import Source
from imports.remotes import ftp, sftp


def fetch(source: Source) -> None:
    address, seconds = source.address(), settings.SDM_MAX_FETCH_SECONDS
    if source.is_on_web:
        web.fetch(source, address, seconds)
    elif address.scheme == "sftp":
        with sftp.session(address, seconds, source.pin_host_key) as server:
            folders.fetch(source, address, server)
    else:
        with ftp.session(address, seconds) as plain_server:
            folders.fetch(source, address, plain_server)
