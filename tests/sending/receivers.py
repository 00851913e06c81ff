"""Does the workers' part in the test's own process, and reads what has arrived."""

import csv
import io
from email.message import Message

from django.utils import timezone

from imports.destinations.models import Destination
from imports.jobs.models import Job
from imports.remotes.running import due_rows
from imports.webhooks.models import Call, Webhook
from tests.remotes.servers import Page, work_here
from tests.worker import react_here, run_here


def settle():
    """Until nothing is due."""
    for _ in range(50):
        react_here()
        if not any(due_rows()):
            return
        work_here()
        for job in Job.objects.filter(kind="push_file", status="queued"):
            if run_here(job).status != "done":
                Destination.objects.filter(writer=job).update(run_at=timezone.now())
    raise AssertionError("The workers never come to rest.")


def retry():
    """As if the pause after a failure were over."""
    Call.objects.exclude(next_try_at=None).update(next_try_at=timezone.now())
    for model in (Destination, Webhook):
        model.objects.exclude(run_at=None).update(run_at=timezone.now())
    settle()


def rows_in(content):
    return list(csv.DictReader(io.StringIO(content.decode())))


def name_in(request):
    (headers := Message())["Content-Disposition"] = request.headers["Content-Disposition"]
    return headers.get_filename()


class Erp:
    """Takes files by HTTP. With another `page`, it has the file too, but does not say so."""

    def __init__(self, web):
        self.url, self.page, self.requests = f"{web.url}/import", Page(), web.requests
        web.pages["/import"] = lambda request: self.page

    def take(self):
        """The name and the rows, as text, of each file since the last call."""
        files = [(name_in(each), [" ".join(row.values()) for row in rows_in(each.body)]) for each in self.requests]
        self.requests.clear()
        return files
