"""Real processes are killed, frozen and refused storage. Each job still ends once, and leaves nothing half-done."""

import time
from contextlib import ExitStack, contextmanager, suppress
from random import Random
from urllib.error import HTTPError

import psutil
import pytest
import requests
from redis import Redis as RedisClient

from tests.e2e.rig import BAIT, PRICES, Rig, articles, has_ended
from tests.e2e.service import Redis, Service, wait_for
from tests.postgres import Postgres

PATIENCE, TIME_LIMIT = 4, 8
IMPATIENT = {
    "SDM_LOST_AFTER_SECONDS": str(PATIENCE),
    "SDM_MAX_JOB_SECONDS": str(TIME_LIMIT),
    "SDM_MAX_JOB_MEMORY_BYTES": "700000000",
}
VICTIMS = ["job's process", "child", "worker", "serve"]
BROKERS = ["embedded", "redis"]

needs_prlimit = pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="limits another process's files")


@contextmanager
def started(folder, broker, **variables):
    with ExitStack() as stack:
        redis = stack.enter_context(Redis(folder)) if broker == "redis" else None
        service = Service(folder, SDM_WORKERS="1", SDM_BROKER_URL=redis.url if redis else "", **variables)
        yield Rig(stack.enter_context(service), redis)


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with started(tmp_path_factory.mktemp("faults"), "embedded", **IMPATIENT) as running:
        yield running


def frozen_import(rig, path):
    """An import that is running, and will not move until its process is resumed."""
    process = rig.idle_process()
    process.suspend()
    job = rig.api.upload(f"{path}/imports/", articles(10, "new"))
    assert rig.process_of(job) == process
    return job, process


def list_with_a_version(rig, **fields):
    path = rig.add_list(**fields)
    assert rig.outcome(rig.api.upload(f"{path}/imports/", articles(10, "old"))) == "done"
    return path


def kill_just_before_publishing(rig, victim):
    path = list_with_a_version(rig)
    job, process = frozen_import(rig, path)
    with rig.database_locked():
        process.resume()
        wait_for(lambda: len(list(rig.files.glob(f"{path}/*/version.parquet"))) == 2, "the new version's files")
        assert rig.descriptions(path) == {"old"}
        assert rig.api.status_of("GET", f"jobs/{job}/download/output.csv/") == 404
        target = [process, *process.parents()][VICTIMS.index(victim)]
        for doomed in [target, *(target.children(recursive=True) if victim == "serve" else [])]:
            with suppress(psutil.NoSuchProcess):
                doomed.kill()
        wait_for(lambda: has_ended(process), "the job's process to end with its parent")
    if victim == "serve":
        rig.service.process.wait()
        rig.service.start()
        rig.api = rig.new_client()

    assert rig.outcome(job, seconds=90) == "done"
    assert rig.service.log.count(f"job {job}: attempt 2 ") == 1
    assert rig.descriptions(path) == {"new"}
    assert rig.api.get(f"{path}/versions/").json()["count"] == 2
    rig.assert_tidy(job, results=1)
    assert len(rig.folders(path)) == 2


@pytest.mark.parametrize("victim", ["child", "serve"])  # test_serve.py kills the job's process
def test_an_import_is_published_once_whatever_is_killed(rig, victim):
    kill_just_before_publishing(rig, victim)


@pytest.mark.long
@pytest.mark.parametrize("broker", BROKERS)
@pytest.mark.parametrize("victim", VICTIMS)
def test_with_default_settings_it_is_published_within_90_seconds(tmp_path, victim, broker):
    with started(tmp_path, broker) as rig:
        kill_just_before_publishing(rig, victim)


def test_a_job_stuck_in_a_native_call_runs_once_until_the_time_limit(rig):
    job, process = frozen_import(rig, rig.add_list())
    assert rig.outcome(job) == "failed"
    assert f"time limit of {TIME_LIMIT} seconds" in rig.api.get(f"jobs/{job}/").text
    assert rig.attempts(job) == [process.pid]  # though it was silent for twice the sweeper's patience
    assert has_ended(process)


@pytest.mark.long
def test_a_job_that_loses_the_database_stops_rather_than_run_twice(rig):
    job, process = frozen_import(rig, rig.add_list())
    with rig.database_locked():
        wait_for(lambda: has_ended(process), "the attempt to give up")
    assert (rig.outcome(job), len(rig.attempts(job))) == ("done", 2)


@pytest.mark.long
def test_a_restart_of_postgresql_during_a_comparison_costs_one_attempt(tmp_path):
    with Postgres() as database, started(tmp_path, "redis", SDM_DATABASE_URL=database.url) as rig:
        path = list_with_a_version(rig)
        job = rig.api.upload(f"{path}/imports/", articles(1_000_000, "new"))
        wait_for(lambda: list(rig.files.glob(f"jobs/{job}/*/output.parquet")), "the comparison")
        process = rig.freeze(job)
        database.stop()
        database.start()
        process.resume()
        assert (rig.outcome(job, seconds=40), len(rig.attempts(job)), rig.descriptions(path)) == ("done", 2, {"new"})


def test_cancel_ends_a_job_that_reports_no_progress(rig):
    job, process = frozen_import(rig, rig.add_list())
    rig.api.post(f"jobs/{job}/cancel/")
    wait_for(lambda: has_ended(process), "the job to stop", seconds=TIME_LIMIT / 2)
    assert (rig.outcome(rig.upload()), rig.status(job)) == ("done", "cancelled")
    rig.assert_tidy(job)


def test_a_file_past_the_memory_limit_fails_at_once_and_frees_the_queue(rig):
    job = rig.upload(b"stock\n" + b"1\n" * 50_000_000)  # cells lie on disk, but each row takes some memory
    behind = rig.upload()
    assert (rig.outcome(job), rig.outcome(behind)) == ("failed", "done")
    assert "memory limit of 700 MB" in rig.api.get(f"jobs/{job}/").text
    assert len(rig.attempts(job)) == 1
    rig.assert_tidy(job)


@contextmanager
def files_limited(processes, size):
    """The kernel fails a write past this size, as a full disk would."""
    for process in processes:
        process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))
    yield
    for process in processes:
        process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)


@contextmanager
def blocked(folder):
    """A file in the folder's place stops even root from writing there."""
    aside = folder.rename(folder.with_name("aside"))
    folder.touch()
    yield
    folder.unlink()
    aside.rename(folder)


@needs_prlimit
def test_a_write_that_fails_halfway_through_the_result_shows_nothing(rig):
    noise = Random(1).randbytes(12_000_000).hex("\n", 100).encode()
    with files_limited([rig.idle_process()], 8_000_000):  # more than the database's files
        job = rig.upload(b"noise\n" + noise)
        assert rig.outcome(job) == "failed"
    error = rig.api.get(f"jobs/{job}/").json()["error"]
    assert "File too large" in str(error)
    assert rig.api.status_of("GET", f"jobs/{job}/download/output.csv/") == 404
    rig.assert_tidy(job)
    assert rig.outcome(rig.api.post(f"jobs/{job}/retry/").json()["id"]) == "done"


def test_a_version_that_cannot_be_stored_leaves_the_list_as_it_was(rig):
    path = rig.add_list()
    list_with_a_version(rig)
    with blocked(rig.files / "lists"):
        job = rig.api.upload(f"{path}/imports/", articles(10))
        assert rig.outcome(job) == "failed"
    assert "Not a directory" in rig.api.get(f"jobs/{job}/").json()["error"]
    assert rig.api.get(f"{path}/versions/").json()["count"] == 0
    rig.assert_tidy(job)


def test_an_upload_that_cannot_be_stored_is_refused_and_makes_no_job(rig):
    session, before = rig.service.sign_in(), rig.upload()
    assert rig.outcome(before) == "done"
    with blocked(rig.files / "uploads"):
        assert rig.api.status_of("POST", "jobs/", files={"file": PRICES}, data={"project": rig.project}) == 503
        with pytest.raises(HTTPError, match="503") as refused:
            session.upload(rig.project, "prices.csv", PRICES)
    assert b"SDM cannot store or read its data" in refused.value.read()
    assert rig.upload() == before + 1


def lose_the_message(rig):
    busy = rig.api.upload("jobs/", BAIT, project=rig.runaway_project)
    rig.freeze(busy)
    job = rig.upload()
    with RedisClient.from_url(rig.redis.url) as client:
        assert client.llen("jobs")  # a busy worker has left it for others
        client.flushall()
    rig.api.post(f"jobs/{busy}/cancel/")
    return job


def upload_while_redis_is_stopped(rig):
    wait_for(lambda: requests.get(f"{rig.service.url}/readyz").ok, "readiness")
    rig.redis.stop()
    assert not requests.get(f"{rig.service.url}/readyz").json()["checks"]["broker"]
    job = rig.upload()
    rig.redis.start()
    return job


def upload_while_redis_is_full(rig):
    with RedisClient.from_url(rig.redis.url) as client:
        client.config_set("maxmemory", 1)
        job = rig.upload()
        client.config_set("maxmemory", 0)
    return job


@pytest.mark.parametrize("variables", [IMPATIENT, pytest.param({}, marks=pytest.mark.long)], ids=["quick", "default"])
def test_jobs_outlast_a_redis_that_is_emptied_full_or_stopped(tmp_path, variables):
    with started(tmp_path, "redis", **variables) as rig:
        faults = [lose_the_message, upload_while_redis_is_full, upload_while_redis_is_stopped]
        jobs = [fault(rig) for fault in faults]
        assert [(rig.outcome(job, seconds=90), len(rig.attempts(job))) for job in jobs] == [("done", 1)] * 3


@pytest.mark.long
def test_messages_do_not_pile_up_behind_a_busy_worker(tmp_path):
    with started(tmp_path, "redis", SDM_LOST_AFTER_SECONDS=str(PATIENCE)) as rig:
        frozen_import(rig, rig.add_list())
        jobs = [rig.upload() for _ in range(3)]
        time.sleep(3 * PATIENCE)
        with RedisClient.from_url(rig.redis.url) as client:
            assert client.llen("jobs") == len(jobs)
        rig.api.post(f"jobs/{jobs[0] - 1}/cancel/")
        assert [rig.outcome(job) for job in jobs] == ["done"] * 3
