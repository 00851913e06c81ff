"""Sources, and what their fetches deliver."""

import os
import time

from imports.deliveries.sources.models import Source
from imports.remotes.credentials import Credentials
from tests.remotes.servers import PASSWORD, work_here


def add_source(supplier, url, **fields):
    source = Source(supplier=supplier, **fields)
    source.set_address(url, Credentials("sdm", PASSWORD))
    source.save()
    return source


def fetch(remote, times=1):
    """The key of its latest log entry."""
    for _ in range(times):
        remote.run_soon()
        work_here()
    remote.refresh_from_db()
    return remote.log.first().message.key


def delivered(supplier):
    """The name and content of each delivery's file, in order."""
    found = []
    for job in supplier.jobs.order_by("pk"):
        with job.uploads[0].file.open() as file:
            found.append((job.name, file.read().decode()))
    return found


def write(path, content, minutes_ago=0):
    path.write_text(content)
    os.utime(path, (time.time() - minutes_ago * 60,) * 2)
