"""Uses a running SDM through its API and its admin pages, and times what it does."""

from __future__ import annotations

import re
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
import requests
from lxml import html
from urllib3 import encode_multipart_formdata

from benchmarks.memory import watching
from tests.e2e.service import Service, wait_for
from tests.remotes.servers import HOST

POLL_SECONDS = 0.05
BOUNDARY = "sdm-bench-boundary"


@dataclass(frozen=True)
class Timing:
    name: str
    seconds: float
    note: str = ""


def timed(work: Callable[[], object], repeats: int = 1) -> float:
    """The median, in seconds."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


class _Upload:
    """A form with a file, which requests sends piece by piece. Given the file itself, it would load its gigabytes."""

    def __init__(self, file: Path, fields: dict[str, object]) -> None:
        form, _ = encode_multipart_formdata(
            {**{k: str(v) for k, v in fields.items()}, "file": (file.name, b"\0")}, BOUNDARY
        )
        self.file, (self.before, self.after) = file, form.split(b"\0")

    def __len__(self) -> int:
        return len(self.before) + self.file.stat().st_size + len(self.after)

    def __iter__(self) -> Iterator[bytes]:
        yield self.before
        with self.file.open("rb") as stream:
            yield from iter(lambda: stream.read(1 << 20), b"")
        yield self.after


class Client:
    def __init__(self, service: Service) -> None:
        self.service, self.url = service, service.url
        token = service.manage("adduser", "bench", "--organization", "Bench", "--role", "admin", "--token").split()[-1]
        self.api, self.admin = requests.Session(), requests.Session()
        self.api.trust_env = self.admin.trust_env = False
        self.api.headers["Authorization"] = f"Token {token}"
        self.page("login/")
        self.form("login/", username=service.username, password=service.password)
        self.organization = max(map(int, re.findall(r"organization/(\d+)/change", self.page("accounts/organization/"))))
        self.web_process = self._find_web_process()

    def get(self, path: str) -> Any:
        return _checked(self.api.get(f"{self.url}/api/v1/{path}")).json()

    def create(self, path: str, **body: object) -> int:
        return int(self.post(path, **body)["id"])

    def post(self, path: str, **body: object) -> Any:
        return _checked(self.api.post(f"{self.url}/api/v1/{path}", json=body)).json()

    def upload(self, path: str, file: Path, **fields: object) -> int:
        """Returns the job's id."""
        return int(send(self.api, f"{self.url}/api/v1/{path}", file, fields).json()["id"])

    def run(self, path: str, file: Path, **fields: object) -> dict[str, Any]:
        """Uploads a file, and waits for its job."""
        self.wait(job := self.upload(path, file, **fields))
        return dict(self.get(f"jobs/{job}/"))

    def wait(self, job: int | str, *, for_first_rows: bool = False) -> None:
        while (state := _checked(self.admin.get(f"{self.url}/admin/jobs/job/{job}/progress/")).json())["status"] in (
            "queued",
            "running",
        ):
            if for_first_rows and state.get("has_first_rows"):
                return
            time.sleep(POLL_SECONDS)
        if state["status"] not in ("done", "review"):
            raise RuntimeError(f"Job {job} ended as {state}:\n{self.service.log[-2000:]}")

    def latest_job(self) -> int:
        return int(self.get("jobs/")["results"][0]["id"])

    def download(self, path: str, target: Path) -> Path:
        with _checked(self.admin.get(f"{self.url}/admin/{path}", stream=True)) as response, target.open("wb") as stream:
            stream.writelines(response.iter_content(1 << 20))
        return target

    def page(self, path: str) -> str:
        return _checked(self.admin.get(f"{self.url}/admin/{path}")).text

    def form(self, path: str, file: Path | None = None, **fields: object) -> requests.Response:
        self.admin.headers["X-CSRFToken"] = self.admin.cookies["csrftoken"]
        url = f"{self.url}/admin/{path}"
        return send(self.admin, url, file, fields) if file else _checked(self.admin.post(url, fields))

    def filled_in(self, path: str, field: str) -> dict[str, str]:
        """What a browser would send for the page's form with that field, if nobody changed it."""
        return next(dict(form.form_values()) for form in html.fromstring(self.page(path)).forms if field in form.fields)

    def form_job(self, path: str, file: Path | None = None, **fields: object) -> int:
        """Posts a form, and waits for the job that it leads to."""
        self.wait(job := job_in(self.form(path, file, **fields)))
        return job

    def work(self, name: str, do: Callable[[], object]) -> Timing:
        """With the peaks of anonymous memory meanwhile."""
        with watching(self.service.process.pid) as peak:
            seconds = timed(do)
        web = peak.each.pop(self.web_process, 0)
        return Timing(name, seconds, f"worker {peak.largest:,.0f} MB, web {web:,.0f} MB" if web else "")

    def look(self, name: str, path: str) -> Timing:
        """The first visit to a page, and the next."""
        first, again = (self.work(name, lambda: self.page(path)) for _ in range(2))
        return Timing(name, first.seconds, "; ".join(filter(None, [f"then {again.seconds:.2f} s", first.note])))

    def _find_web_process(self) -> int:
        """The one that has kept the last request's connection."""
        return next(
            process.pid
            for process in psutil.Process(self.service.process.pid).children(recursive=True)
            if any(each.raddr and each.laddr.port == int(self.service.port) for each in process.net_connections("tcp"))
        )

    def peak_megabytes(self, job: int) -> float:
        """As the worker logs it, just after the job has ended."""
        logged = wait_for(lambda: re.search(rf"job {job}: took .* and ([0-9,]+) MB", self.service.log), "the log")
        return float(logged[1].replace(",", ""))


@contextmanager
def running(folder: Path, sftp_port: int = 0) -> Iterator[Client]:
    """It may reach servers on this machine, and waits neither for a source's file to settle nor before a push."""
    variables = {"SDM_SFTP_PORT": str(sftp_port), "SDM_ALLOWED_PRIVATE_HOSTS": HOST}
    variables |= {"SDM_SOURCE_SETTLE_SECONDS": "0", "SDM_PUSH_QUIET_SECONDS": "0"}
    with tempfile.TemporaryDirectory(dir=folder) as own, Service(Path(own), **variables) as service:
        yield Client(service)


def send(session: requests.Session, url: str, file: Path, fields: dict[str, object]) -> requests.Response:
    headers = {"Content-Type": f"multipart/form-data; boundary={BOUNDARY}"}
    return _checked(session.post(url, _Upload(file, fields), headers=headers))


def job_in(response: requests.Response) -> int:
    """The job to whose page a form has led."""
    if not response.history:
        raise RuntimeError(f"{response.url} refused: {re.findall('errorlist.*', response.text)}")
    return int(re.findall(r"/(\d+)/", response.url)[-1])


def _checked(response: requests.Response) -> requests.Response:
    if not response.ok:
        raise RuntimeError(f"{response.url}: {response.status_code} {response.text[:1000]}")
    return response
