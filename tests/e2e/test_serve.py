"""`serve` as a process: both brokers, a lost worker, and starting and stopping."""

import os
import re
import signal
import stat
import subprocess

import psutil
import pytest

from tests.e2e.rig import BAIT, RUNAWAY, has_ended
from tests.e2e.service import MANAGE, Service, is_listening, wait_for

PRICES = b"sku;price\n007;1,50\n"
AS_NUMBER = {"type": "normalization", "fields": [{"name": "price", "type": "number"}]}


@pytest.mark.long
def test_jobs_run_on_redis_and_outlast_its_absence(tmp_path, redis):
    with Service(tmp_path, SDM_BROKER_URL=redis.url, SDM_LOST_AFTER_SECONDS="3") as service:
        session = service.sign_in()
        project = session.add_project("Prices", AS_NUMBER)
        job = session.upload(project, "prices.csv", PRICES)
        assert session.outcome(job) == "done"
        assert session.download(job, "output.csv").decode("utf-8-sig").splitlines() == ["sku,price", "007,1.5"]
        assert not (service.data_folder / "broker.sqlite3").exists()

        wait_for(lambda: b"1 worker is running" in session.get("/admin/"), "the worker's sign of life")
        redis.stop()
        wait_for(lambda: b"No worker is running" in session.get("/admin/"), "the home page to miss the worker")
        job = session.upload(project, "prices.csv", PRICES)
        assert session.status(job) == "queued"
        redis.start()
        assert session.outcome(job) == "done"
        assert b"1 worker is running" in session.get("/admin/")


def test_a_job_whose_worker_keeps_dying_fails_and_frees_the_queue(service, session):
    job = session.upload(session.add_project("Runaway", RUNAWAY), "a.csv", BAIT)

    for attempt in (1, 2, 3):
        line = re.compile(rf"job {job}: attempt {attempt} runs in process (\d+)")
        os.kill(int(wait_for(lambda line=line: line.search(service.log), "the job to run")[1]), signal.SIGKILL)

    assert session.outcome(job) == "failed"
    assert b"The worker stopped 3 times" in session.get(f"/admin/jobs/job/{job}/change/")
    assert session.outcome(session.upload(session.add_project("After"), "prices.csv", PRICES)) == "done"


def test_stopping_leaves_no_process_and_starting_again_keeps_the_login(tmp_path):
    service = Service(tmp_path)
    for stop_signal, status in [(signal.SIGINT, 0), (signal.SIGKILL, -signal.SIGKILL)]:
        with service:
            session = service.sign_in()
            assert session.outcome(session.upload(session.add_project(stop_signal.name), "a.csv", PRICES)) == "done"
            family = psutil.Process(service.process.pid).children(recursive=True)
            service.process.send_signal(stop_signal)
            assert service.process.wait(30) == status
            wait_for(lambda: all(map(has_ended, family)), "all to end")  # noqa: B023
            # A killed process counts as ended a moment before its last thread lets go of the port.
            wait_for(lambda: not is_listening(int(service.port)), "the port to close", seconds=10)
            assert "Traceback" not in service.log
    assert service.password not in service.log


def test_the_home_page_sees_the_worker_on_the_embedded_broker(session):
    wait_for(lambda: b"1 worker is running" in session.get("/admin/"), "the worker's sign of life")


def test_the_data_is_private(service):
    assert stat.S_IMODE(service.data_folder.stat().st_mode) == 0o700
    assert stat.S_IMODE((service.data_folder / "secret_key").stat().st_mode) == 0o600


def test_a_busy_port_is_named(service):
    command = [*MANAGE, "serve", "--port", service.port]
    done = subprocess.run(command, env=service.environment, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    assert f"Cannot listen on port {service.port}" in done.stderr
