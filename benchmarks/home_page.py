"""Processor time for one poll of the home page: `python -m benchmarks.home_page JOBS`, on an empty database."""

import os
import sys
import time
from datetime import timedelta
from statistics import median

import django
import psutil

POLLS = 20
STATUSES = ["done"] * 16 + ["review"] * 2 + ["failed"] * 2


def fill(count: int) -> object:
    """The worst case: all jobs are of one organization and of the last 30 days, and no failure is settled."""
    from django.utils import timezone

    from imports.accounts.models import Membership, Organization, User
    from imports.jobs.models import Job
    from imports.masterdata.models import MasterDataList

    organization, user = Organization.objects.create(name="Busy"), User.objects.create_user("busy")
    Membership.objects.create(user=user, organization=organization, role="member")
    lists = [
        MasterDataList.objects.create(organization=organization, name=f"List {n}", list_type="articles")
        for n in range(10)
    ]
    now, gap = timezone.now(), timedelta(days=29) / count
    Job.objects.bulk_create(
        (
            Job(
                organization=organization,
                kind="project" if n % 3 else "list_import",
                master_list=None if n % 3 else lists[n % len(lists)],
                name=f"{n}.csv",
                status=STATUSES[n % len(STATUSES)] if n < count - 30 else "queued",
                created_at=now - gap * (count - n),
                report={"padding": "x" * 1000},
            )
            for n in range(count)
        ),
        batch_size=1000,
    )
    return user


def milliseconds_a_poll(count: int) -> float:
    """With that of PostgreSQL's process, which must be on this machine."""
    from django.core.management import call_command
    from django.db import connection
    from django.test import Client

    call_command("migrate", verbosity=0)
    client = Client(SERVER_NAME="localhost")
    client.force_login(fill(count), backend="django.contrib.auth.backends.ModelBackend")  # type: ignore[arg-type]
    server = None
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")  # as it does by itself after so many rows
        server = psutil.Process(connection.connection.info.backend_pid)

    def spent() -> float:
        return time.process_time() + (sum(server.cpu_times()[:2]) if server else 0)

    def round_of_polls() -> float:
        began = spent()
        assert all(client.get("/admin/").status_code == 200 for _ in range(POLLS))
        return (spent() - began) / POLLS * 1000

    return median(round_of_polls() for _ in range(3))


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "sdm.settings"
    django.setup()
    print(f"{milliseconds_a_poll(int(sys.argv[1])):.0f}")
