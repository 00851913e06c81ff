"""A running SDM with an organization to work in, and the means to freeze its processes and look at its files."""

import re
import sqlite3
from contextlib import closing, contextmanager
from uuid import uuid4

import psutil

from tests.e2e.api import Api, new_token
from tests.e2e.service import wait_for

PRICES = b"sku,price\n007,1.50\n"
# It backtracks until the engine stops it, which keeps a worker busy for some seconds.
RUNAWAY = {"type": "normalization", "transformations": [{"name": "regex", "pattern": r"(a+)+\1$", "substitution": ""}]}
BAIT = b"text\n" + b"a" * 60 + b"!\n"


def articles(count, description="bolt"):
    return ("article_id1,description\n" + "".join(f"{n},{description}\n" for n in range(count))).encode()


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Rig:
    def __init__(self, service, redis=None):
        self.service, self.redis, self.files = service, redis, service.data_folder / "files"
        self.token = new_token(service, f"Rig {uuid4().hex}")
        self.api = self.new_client()
        self.project = self.api.add("projects/", name="Plain")
        self.runaway_project = self.api.add("projects/", name="Runaway", steps=[RUNAWAY])

    def new_client(self):
        return Api(self.service.url, self.token)

    def add_list(self, **fields):
        """Returns its path. It holds no delivery back."""
        number = self.api.add("lists/", name=uuid4().hex, list_type="articles", hold_percent=100, **fields)
        return f"lists/{number}"

    def upload(self, content=PRICES):
        return self.api.upload("jobs/", content, project=self.project)

    def status(self, job):
        return self.api.get(f"jobs/{job}/").json()["status"]

    def outcome(self, job, seconds=90):
        wait_for(lambda: self.status(job) not in ("queued", "running"), f"job {job}", seconds)
        return self.status(job)

    def descriptions(self, path):
        return {record["description"] for record in self.api.get(f"{path}/records/").json()["results"]}

    def attempts(self, job):
        """The id of the process of each."""
        return [int(pid) for pid in re.findall(rf"job {job}: attempt \d+ runs in process (\d+)", self.service.log)]

    def process_of(self, job):
        """Its parent is a child of the worker."""
        process = psutil.Process(wait_for(lambda: self.attempts(job), f"job {job} to run")[-1])
        assert self.service.process.pid in [parent.pid for parent in process.parents()]
        return process

    def freeze(self, job):
        """To all others, a frozen process looks like one in a native call that never lets go of the GIL."""
        process = self.process_of(job)
        process.suspend()
        return process

    def idle_process(self):
        """With SDM_WORKERS=1, the process that will run the next job. It has loaded all that an import needs."""
        job = self.api.upload(f"{self.add_list()}/imports/", articles(1))
        assert self.outcome(job) == "done"
        wait_for(lambda: f"job {job}: took" in self.service.log, "the worker to be idle")
        return self.process_of(job)

    @contextmanager
    def database_locked(self):
        """Nothing can be claimed, finished or published meanwhile."""
        with closing(sqlite3.connect(self.service.data_folder / "sdm.sqlite3", timeout=30)) as database:
            database.execute("BEGIN IMMEDIATE")
            yield

    def folders(self, path):
        return list((self.files / path).glob("*"))

    def assert_tidy(self, job, results=0):
        def is_tidy():
            return len(self.folders(f"jobs/{job}")) == results and not any((self.service.data_folder / "tmp").iterdir())

        wait_for(is_tidy, f"what job {job} left to be deleted", 30)
