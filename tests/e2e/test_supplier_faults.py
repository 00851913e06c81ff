"""A supplier's delivery and its approval are each published once, although their process is killed."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.admin.suppliers import GUARDS, prices
from tests.e2e.service import wait_for
from tests.e2e.test_faults import IMPATIENT, started


@pytest.mark.long
def test_each_publication_outlasts_a_kill_and_a_later_delivery_goes_live_unattended(tmp_path):
    with started(tmp_path, "embedded", **IMPATIENT) as rig:
        api = rig.api
        project = api.add("projects/", name="Articles", key=["sku"], guards=GUARDS)
        path = f"suppliers/{(supplier := api.add('suppliers/', name='Volta', project=project))}"

        def deliver(fields=(), **by_sku):
            return api.upload("jobs/", prices(**by_sku).encode(), supplier=supplier, **dict(fields))

        def live():
            return [row["price"] for row in api.get(f"projects/{project}/records/").json()["results"]]

        def killed_just_before_publishing(start, versions):
            process, before = rig.idle_process(), live()
            process.suspend()
            job = start()
            wait_for(lambda: rig.attempts(job)[-1:] == [process.pid] and rig.status(job) == "running", "the job")
            with rig.database_locked():
                process.resume()
                wait_for(lambda: len(list(rig.files.glob(f"{path}/*/version.parquet"))) == versions, "the draft")
                assert live() == before
                process.kill()
            status = rig.outcome(job)
            rig.assert_tidy(job, results=1)
            assert api.get(f"{path}/versions/").json()["count"] == len(rig.folders(path)) == versions
            return job, status

        assert rig.outcome(deliver(A=10, B=10)) == "done"
        job, status = killed_just_before_publishing(lambda: deliver(A=11, B=50), 2)
        assert (status, live()) == ("review", ["11", "10"])
        with ThreadPoolExecutor() as caller:  # the call waits for the worker

            def approve():
                caller.submit(api.post, f"jobs/{job}/approve/")
                return job

            _, status = killed_just_before_publishing(approve, 3)
        assert (status, live()) == ("done", ["11", "50"])

        assert rig.outcome(deliver({"goes_live_on": "2999-01-01"}, A=12, B=50)) == "review"
        with closing(sqlite3.connect(rig.service.data_folder / "sdm.sqlite3", timeout=30)) as database, database:
            database.execute("UPDATE jobs_job SET goes_live_on = '2020-01-01' WHERE goes_live_on IS NOT NULL")
            database.execute("UPDATE suppliers_appointment SET due_at = '2020-01-01 00:00:00'")
        wait_for(lambda: live() == ["12", "50"], "the delivery to go live", 60)
