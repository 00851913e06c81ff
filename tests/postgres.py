"""A throw-away PostgreSQL server. `python -m tests.postgres [PYTEST ARGUMENTS]` runs tests against one."""

import os
import pwd
import shutil
import signal
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.e2e.service import free_port, wait_for
from tests.programs import require_program

# Debian keeps the server's programs off PATH.
SEARCH_PATH = os.pathsep.join([os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))])


class Postgres:
    def __enter__(self):
        programs = Path(require_program("initdb", SEARCH_PATH)).resolve().parent
        self.folder, port = tempfile.mkdtemp(prefix="sdm-postgres-"), str(free_port())
        options = {"cwd": self.folder, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        create = ["--username=sdm", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run([programs / "initdb", *create, "data"], check=True, **options)
        serve = ["-D", "data", "-h", "127.0.0.1", "-p", port, "-k", "", "-F", "--log_min_messages=panic"]
        self._launch = partial(subprocess.Popen, [programs / "postgres", *serve], **options)
        self._ready = [programs / "pg_isready", "--quiet", "--host=127.0.0.1", f"--port={port}", "--username=sdm"]
        self.start()
        self.url = f"postgres://sdm@127.0.0.1:{port}/postgres"
        return self

    def start(self):
        self.process = self._launch()
        wait_for(lambda: subprocess.run(self._ready).returncode == 0, "PostgreSQL")

    def stop(self):
        self.process.send_signal(signal.SIGINT)  # does not wait for clients to leave
        self.process.wait()

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)


if __name__ == "__main__":
    if not os.environ.get("CI") and not shutil.which("initdb", path=SEARCH_PATH):
        print("Skipped the tests on PostgreSQL: initdb is not installed.")
        sys.exit(0)
    with Postgres() as server:
        environment = os.environ | {"TEST_DATABASE_URL": server.url}
        sys.exit(subprocess.run([sys.executable, "-m", "pytest", *sys.argv[1:]], env=environment).returncode)
