"""Starts the real programs that end-to-end tests need, and uses SDM over HTTP as a browser would."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from functools import cache
from http.cookiejar import CookieJar
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.programs import require_program

MANAGE = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]


def wait_for(condition, what, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return found


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@cache
def migrated():
    """An empty data folder. Copying it is much quicker than migrating; the demo and the wheel still migrate."""
    folder = TemporaryDirectory(prefix="sdm-migrated-")
    Service(Path(folder.name), SDM_DATA_DIR=folder.name).manage("migrate", "--skip-checks")
    return folder


class Redis:
    """A Redis that keeps nothing, and can be stopped and started again on the same port."""

    def __init__(self, folder):
        self.program, self.folder, self.port = require_program("redis-server"), folder, free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        command = [self.program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        wait_for(lambda: is_listening(self.port), "Redis")
        return self

    def stop(self):
        self.process.terminate()
        self.process.wait()

    __enter__ = start

    def __exit__(self, *error):
        self.stop()


class Service:
    """`manage.py serve` on a free port and its own data folder. Keyword arguments are environment variables."""

    program = MANAGE

    def __init__(self, folder, *arguments, **variables):
        self.folder, self.arguments = folder, arguments
        self.data_folder = folder / "data"
        self.environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": "sdm.settings",
            "SDM_DATA_DIR": str(self.data_folder),
            "SDM_WEB_WORKERS": "1",
            "SDM_SFTP_PORT": "0",
            "PYTHONDONTWRITEBYTECODE": "",  # a new installation compiles only what it imports, and only once
            **variables,
        }

    def start(self):
        is_plain = self.program is MANAGE and not self.environment.get("SDM_DATABASE_URL")
        if is_plain and "--demo" not in self.arguments and not self.data_folder.exists():
            shutil.copytree(migrated().name, self.data_folder, ignore=shutil.ignore_patterns("secret_key", "broker*"))
        with (self.folder / "serve.log").open("w") as log:
            command = [*self.program, "serve", "--port", "0", *self.arguments]
            self.process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)
        try:
            wait_for(lambda: "Ctrl-C" in self.log or self.process.poll() is not None, "serve")
            assert self.process.poll() is None, self.log
        except AssertionError:
            self.stop()
            raise
        self.url, self.port = re.search(r"(http://127.0.0.1:(\d+))/", self.log).groups()
        if login := re.search(r"Username: (\S+)\s+Password: (\S+)", self.log):
            self.username, self.password = login.groups()
        return self

    def stop(self):
        self.process.terminate()
        return self.process.wait(30)

    __enter__ = start

    def __exit__(self, *error):
        self.stop()

    @property
    def log(self):
        return (self.folder / "serve.log").read_text()

    def manage(self, *arguments):
        done = subprocess.run([*self.program, *arguments], env=self.environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def sign_in(self):
        session = Session(self.url)
        session.get("/admin/login/")
        assert session.post("/admin/login/", username=self.username, password=self.password).url.endswith("/admin/")
        return session


class Session:
    def __init__(self, url):
        self.url, self.cookies = url, CookieJar()
        handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(self.cookies)
        self.opener = urllib.request.build_opener(*handlers)

    def get(self, path):
        with self.opener.open(self.url + path, timeout=60) as response:
            return response.read()

    def post(self, path, **fields):
        token = next(cookie.value for cookie in self.cookies if cookie.name == "csrftoken")
        headers = {"Content-Type": MULTIPART_CONTENT, "X-CSRFToken": token}
        request = urllib.request.Request(self.url + path, encode_multipart(BOUNDARY, fields), headers)
        with self.opener.open(request, timeout=60) as response:
            response.text = response.read().decode()
            return response

    def add_project(self, name, *steps):
        """In the first organization. Returns its id."""
        fields = {"name": name, "organization": 1, "steps-TOTAL_FORMS": len(steps), "steps-INITIAL_FORMS": 0}
        for number, step in enumerate(steps):
            fields |= {f"steps-{number}-type": step["type"], f"steps-{number}-params": json.dumps(step)}
        return _id_in(self.post("/admin/jobs/project/add/", **fields, _continue=1))

    def upload(self, project, name, content):
        """Returns the job's id."""
        return _id_in(self.post("/admin/jobs/job/add/", project=project, file=SimpleUploadedFile(name, content)))

    def status(self, job):
        return json.loads(self.get(f"/admin/jobs/job/{job}/progress/"))["status"]

    def outcome(self, job):
        wait_for(lambda: self.status(job) not in ("queued", "running"), f"job {job}")
        return self.status(job)

    def download(self, job, name):
        return self.get(f"/admin/jobs/job/{job}/download/{name}/")


def _id_in(response):
    found = re.search(r"/(\d+)/change/", response.url)
    assert found, response.text
    return int(found[1])
