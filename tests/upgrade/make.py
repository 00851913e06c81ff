"""`python -m tests.upgrade.make` runs the released commit, and packs what it stored and said into `released/`.

It needs the git history and the package index. The tests need neither.
"""

import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from django.conf import settings

from tests.e2e.service import Service, free_port, is_listening, wait_for
from tests.postgres import SEARCH_PATH, Postgres
from tests.upgrade import stock
from tests.upgrade.usage import Usage

RELEASE = "fe960b5"
HERE = Path(__file__).parent
CLAIM = "from imports.jobs.attempt import Attempt; assert Attempt.claim({}, 'killed')"


def install(folder):
    """The release with the libraries that it pinned. Returns its program."""
    source = subprocess.run(["git", "archive", RELEASE], cwd=HERE.parents[1], check=True, capture_output=True).stdout
    subprocess.run(["tar", "-x"], input=source, cwd=folder, check=True)
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "venv", "--python", sys.executable, "venv"], cwd=folder, check=True)
    libraries = ["--requirement", "requirements.txt", "psycopg[binary]", "packaging"]
    subprocess.run(
        [*uv, "pip", "install", "--compile-bytecode", "--python", "venv", *libraries], cwd=folder, check=True
    )
    return [str(folder / "venv" / "bin" / "python"), str(folder / "manage.py")]


def use(service, sftp_port):
    """Returns what the test must know, and what it must find."""
    with service:
        usage = Usage(service)
        for part in (usage.add_people, usage.configure, usage.run_jobs, usage.correct, usage.import_lists):
            part()
        usage.deliver_by_sftp(service.folder / "sender", sftp_port)
    web = [*service.program, "web", "--bind", f"127.0.0.1:{service.port}"]
    with subprocess.Popen(web, env=service.environment) as process:
        try:
            wait_for(lambda: is_listening(int(service.port)), "the web server")
            usage.api.close()
            usage.leave_work()
            service.manage("shell", "--command", CLAIM.format(usage.known["waiting"]["running"]))
            return {"known": usage.known, "stock": take_stock(usage.api, usage.session, usage.known)}
        finally:
            process.terminate()


def take_stock(api, session, known):
    jobs = [job["id"] for job in api.get("jobs/").json()["results"] if job["id"] not in known["waiting"].values()]
    lists = [each["id"] for each in api.get("lists/").json()["results"]]
    return {
        "accounts": stock.accounts(session),
        "configuration": stock.configuration(api),
        "histories": stock.histories(session),
        "jobs": {number: stock.job(api, session, number) for number in jobs + known["dry_runs"]},
        "corrections": stock.corrections(session, known["untidy"]),
        "lists": {number: stock.master_list(api, session, number) for number in lists},
        "deliveries": stock.deliveries(session),
    }


def without_owner(entry):
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return entry


def pack(program, folder, name, url=""):
    folder.mkdir()
    port = free_port()
    service = Service(folder, "--demo", SDM_SFTP_PORT=str(port), SDM_DATABASE_URL=url)
    service.program = program
    (folder / "expected.json").write_text(json.dumps(use(service, port), indent=1, ensure_ascii=False))
    parts = ["data", "expected.json"]
    if url:
        dump = [shutil.which("pg_dump", path=SEARCH_PATH), "--no-owner", "--file", folder / "database.sql", url]
        subprocess.run(dump, check=True)
        parts.append("database.sql")
        for path in service.data_folder.glob("broker.sqlite3*"):  # as if Redis had lost its messages
            path.unlink()
    with tarfile.open(HERE / "released" / f"{name}.tar.xz", "w:xz") as archive:
        for part in parts:
            archive.add(folder / part, part, filter=without_owner)


if __name__ == "__main__":
    settings.configure()  # for Django's encoder of forms
    with tempfile.TemporaryDirectory() as scratch, Postgres() as postgres:
        released = install(Path(scratch))
        pack(released, Path(scratch) / "on-sqlite", "sqlite")
        pack(released, Path(scratch) / "on-postgres", "postgres", postgres.url)
