"""Many jobs at once, and jobs that compete for a worker or a list. These run with the default settings."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from celery import Celery

from imports.jobs.queueing import LARGE_BYTES, QUICK_PROCESSES
from imports.jobs.worker.guard import KEPT_BYTES
from tests.e2e.rig import BAIT, PRICES, Rig, articles, has_ended
from tests.e2e.service import Redis, Service, wait_for
from tests.postgres import Postgres

SOONER_THAN_THE_SWEEPER = 30  # it waits for 45 seconds


@pytest.fixture(scope="module")
def rig(service):
    return Rig(service)


@pytest.fixture
def occupy(rig):
    """Starts a job that holds its process until the test ends."""
    jobs = []

    def start():
        jobs.append(rig.api.upload("jobs/", BAIT, project=rig.runaway_project))
        rig.freeze(jobs[-1])
        return jobs[-1]

    yield start
    for job in jobs:
        rig.api.status_of("POST", f"jobs/{job}/cancel/")


def upload_from_ten_clients(rig, count):
    """Every fourth is an upsert of one new record, all to the same list."""
    path = rig.add_list(mode="upsert")

    def client(first):
        api = rig.new_client()
        return {
            api.upload("jobs/", f"sku\n{n}\n".encode(), project=rig.project)
            if n % 4
            else api.upload(f"{path}/imports/", f"article_id1\n{n}\n".encode()): n
            for n in range(first, count, 10)
        }

    with ThreadPoolExecutor(10) as clients:
        jobs = {job: n for uploaded in clients.map(client, range(10)) for job, n in uploaded.items()}

    assert [(rig.outcome(job), len(rig.attempts(job))) for job in jobs] == [("done", 1)] * count
    for job, n in jobs.items():
        assert rig.api.get(f"jobs/{job}/download/output.csv/").text.split()[1:] == [str(n)]
    assert rig.api.get(f"{path}/records/").json()["count"] == count // 4
    assert "is locked" not in rig.service.log


def test_uploads_from_ten_clients_all_finish(rig):
    upload_from_ten_clients(rig, 40)


@pytest.mark.long
@pytest.mark.parametrize("database", ["sqlite", "postgres"])
@pytest.mark.parametrize("broker", ["embedded", "redis"])
def test_200_uploads_from_ten_clients_all_finish(tmp_path, database, broker):
    with ExitStack() as stack:
        service = Service(
            tmp_path,
            SDM_WEB_WORKERS="2",
            SDM_DATABASE_URL=stack.enter_context(Postgres()).url if database == "postgres" else "",
            SDM_BROKER_URL=stack.enter_context(Redis(tmp_path)).url if broker == "redis" else "",
        )
        upload_from_ten_clients(Rig(stack.enter_context(service)), 200)
        assert "WARNING" not in service.log
        assert "ERROR" not in service.log


def test_the_later_import_stays_live_even_if_the_earlier_ends_last(rig):
    path = rig.add_list()
    earlier = rig.api.upload(f"{path}/imports/", articles(500_000, "earlier"))
    process = rig.freeze(earlier)
    assert rig.outcome(rig.api.upload(f"{path}/imports/", articles(10, "later"))) == "done"
    assert rig.status(earlier) == "running"
    process.resume()
    assert (rig.outcome(earlier), rig.descriptions(path)) == ("done", {"later"})


def test_an_upsert_goes_on_when_the_import_before_it_is_cancelled(rig):
    path = rig.add_list(mode="upsert")
    first = rig.api.upload(f"{path}/imports/", articles(500_000, "first"))
    rig.freeze(first)
    second, third = (rig.api.upload(f"{path}/imports/", articles(1, name)) for name in ("second", "third"))
    assert (rig.outcome(rig.upload()), rig.status(third)) == ("done", "queued")
    for job in (second, first):
        rig.api.post(f"jobs/{job}/cancel/")
    assert (rig.outcome(third, SOONER_THAN_THE_SWEEPER), rig.descriptions(path)) == ("done", {"third"})


def test_short_jobs_pass_a_long_one_and_a_dry_run_passes_all(rig, occupy):
    occupy()
    assert [rig.outcome(job, SOONER_THAN_THE_SWEEPER) for job in [rig.upload() for _ in range(5)]] == ["done"] * 5
    occupy()
    waiting = rig.upload()
    assert rig.outcome(rig.api.upload("dry-runs/", PRICES, project=rig.project)) == "done"
    assert rig.status(waiting) == "queued"


def test_dry_runs_of_large_files_leave_room_for_small_ones(rig):
    large = []
    for number in range(QUICK_PROCESSES):
        large.append(rig.api.upload("dry-runs/", BAIT + b"b\n" * LARGE_BYTES, project=rig.runaway_project))
        if number < QUICK_PROCESSES // 2:
            rig.freeze(large[-1])
    assert rig.outcome(rig.api.upload("dry-runs/", PRICES, project=rig.project)) == "done"
    assert [rig.status(job) for job in large] == ["running", "running", "queued", "queued"]
    rig.api.post(f"jobs/{large[0]}/cancel/")
    wait_for(lambda: rig.attempts(large[2]), "the next large file", SOONER_THAN_THE_SWEEPER)
    for job in reversed(large[1:]):
        rig.api.post(f"jobs/{job}/cancel/")


def test_a_message_that_is_delivered_again_does_nothing(rig, occupy):
    running, done = occupy(), rig.upload()
    assert rig.outcome(done) == "done"
    broker = f"sqla+sqlite:///{rig.service.data_folder}/broker.sqlite3"
    with Celery(broker=broker, fixups=[], set_as_current=False) as sender:
        for job in (running, done) * 2:
            sender.send_task("sdm.run_job", args=[job], task_id=f"copy-{job}", queue="jobs")
    assert rig.outcome(rig.upload()) == "done"  # so the copies have been taken
    assert (len(rig.attempts(running)), len(rig.attempts(done)), rig.status(running)) == (1, 1, "running")


def worker_children(rig):
    job = rig.upload()
    assert rig.outcome(job) == "done"
    time.sleep(0.3)  # a child that is frozen while it clears up would hold the database
    return rig.process_of(job).parent().parent().children()


@pytest.mark.parametrize("has_read_it", [True, pytest.param(False, marks=pytest.mark.long)])
def test_children_killed_while_idle_or_before_their_claim_delay_no_job(rig, has_read_it):
    children = worker_children(rig)
    for child in children:
        child.suspend()
    job = rig.upload()
    with rig.database_locked():
        for child in children if has_read_it else []:
            child.resume()
        time.sleep(0.5)  # for the message to reach a child, which shows nowhere
        for child in children:
            child.kill()
    assert (rig.outcome(job, SOONER_THAN_THE_SWEEPER), len(rig.attempts(job))) == ("done", 1)


@pytest.mark.long
def test_a_small_job_does_not_wait_behind_another_organizations_backlog(tmp_path, redis):
    with Postgres() as database, Service(tmp_path, SDM_DATABASE_URL=database.url, SDM_BROKER_URL=redis.url) as service:
        busy, other = Rig(service), Rig(service)
        backlog = [busy.api.upload("jobs/", BAIT, project=busy.runaway_project) for _ in range(30)]
        for _ in range(8):
            busy.api.upload("dry-runs/", BAIT, project=busy.runaway_project)
        assert other.outcome(other.api.upload("dry-runs/", b"a\n1\n", project=other.project)) == "done"
        assert other.outcome(other.upload(b"a\n1\n")) == "done"
        assert [busy.status(job) for job in backlog].count("queued") > 15
        assert "ERROR" not in service.log


@pytest.mark.long
def test_80_million_cells_pass_and_their_memory_is_given_back(rig):
    header = ",".join(f"column {n}" for n in range(20)) + "\n"
    rows = "".join(f"{n}," + "galvanized," * 18 + "1.50\n" for n in range(4_000_000))
    job = rig.upload((header + rows).encode())
    process = rig.process_of(job)
    assert (rig.outcome(job, seconds=300), rig.api.get(f"jobs/{job}/").json()["rows"]["output"]) == ("done", 4_000_000)
    wait_for(lambda: has_ended(process) or process.memory_info().rss <= KEPT_BYTES, "the memory to be given back")
    wait_for(lambda: has_ended(process) or not spool_files(process), "the spool to be given back")


def spool_files(process):
    return [each.path for each in process.memory_maps() if ".workspace/" in each.path]
