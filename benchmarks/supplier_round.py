"""A supplier's round through the running service: deliveries by each channel, decisions, corrections and reports."""

from __future__ import annotations

import html
import re
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow.compute as pc
import requests
from openpyxl import load_workbook

from benchmarks.client import Client, Timing, job_in, send
from benchmarks.price_lists import CHECKS, PriceLists, add_project
from tests.e2e.service import wait_for
from tests.remotes.servers import PASSWORD, HttpServer, Page, SftpServer
from tests.sftp.clients import Sender


class Round:
    def __init__(self, client: Client, lists: PriceLists, name: str) -> None:
        self.client, self.lists, self.got = client, lists, lists.folder / "got"
        self.project = add_project(client, name)
        self.supplier = lists.add_supplier(client, name, self.project)
        self.page = f"suppliers/supplier/{self.supplier}"
        self.link = client.post(f"suppliers/{self.supplier}/links/")["url"]
        self.visitor = requests.Session()
        self.visitor.trust_env = False

    @property
    def job(self) -> Any:
        return self.client.get(f"jobs/?supplier={self.supplier}&page_size=1")["results"][0]

    def by_api(self, file: Path, **fields: object) -> None:
        self.client.run("jobs/", file, supplier=self.supplier, **fields)

    def by_link(self, file: Path) -> None:
        self.client.wait(job_in(send(self.visitor, self.link, file, {})))

    def until_next_job(self, start: Callable[[], object]) -> None:
        before = self.job["id"]
        start()
        wait_for(lambda: self.job["id"] != before, "the delivery", 300)
        self.client.wait(self.job["id"])

    def fetch(self, address: str) -> None:
        (answer := self.visitor.get(self.link + address)).raise_for_status()
        self.got.write_bytes(answer.content)

    def expect(self, **wanted: object) -> None:
        """A delivery that did less than it should would look quick."""
        found = (job := self.job) | job["rows"] | (job["articles"] or {})
        if any(found[name] != value for name, value in wanted.items()):
            raise RuntimeError(f"Expected {wanted} of {job}")


def time_channels(client: Client, lists: PriceLists, sftp_port: int) -> Iterator[Timing]:
    own, file = Round(client, lists, "Channels"), lists.write(lists.edition(0))
    plain = client.create("projects/", name="No catalogue", steps=[lists.mapping, CHECKS])
    yield client.work("The same steps as a plain job", partial(client.run, "jobs/", file, project=plain))
    yield client.work("First delivery, API", partial(own.by_api, file))
    own.expect(added=lists.rows)

    sender = Sender(lists.folder / "supplier", sftp_port, "")
    page = html.unescape(client.form(f"{own.page}/sftp/keys/add/", name="ERP", public_key=sender.public_key).text)
    sender.username = re.findall(r"(\S+)@127.0.0.1", re.sub("<[^>]*>", " ", page))[0]
    sender.trust(re.findall(r">(\[127.0.0.1\]:\d+ [^<]+)", page)[0])
    (outbox := lists.folder / "outbox").mkdir()
    with HttpServer() as web, SftpServer(outbox) as ssh:
        web.pages["/preise.csv"] = lambda _: Page(file.read_bytes())

        def from_source(url: str, **settings: str) -> None:
            source = client.create("sources/", supplier=own.supplier, url=url, schedule="", **settings)
            own.until_next_job(partial(client.post, f"sources/{source}/fetch/"))

        login = {"username": "sdm", "password": PASSWORD, "host_key": ssh.fingerprint}
        channels: dict[str, Callable[[], object]] = {
            "API": partial(own.by_api, file),
            "admin": partial(client.form_job, f"{own.page}/upload/", file),
            "link": partial(own.by_link, file),
            "SFTP": partial(own.until_next_job, partial(sender.sftp, f"put {file}")),
            "from a web server": partial(from_source, f"{web.url}/preise.csv"),
            "from an SFTP server": partial(from_source, f"{ssh.url}/", pattern="*.csv", **login),
        }
        for number, (channel, deliver) in enumerate(channels.items(), 1):
            shutil.copy(lists.write(lists.edition(number)), outbox)
            yield client.work(f"Next delivery, {channel}", deliver)
            own.expect(changed=-(-lists.rows // 10), status="done")
    shutil.rmtree(outbox)

    client.api.patch(f"{client.url}/api/v1/suppliers/{own.supplier}/", json={"mode": "upsert"}).raise_for_status()
    few = lists.write(lists.edition(7).select(["sku", "price"])[:50], "update.csv")
    yield client.work("An update of 50 rows", partial(own.by_api, few))
    own.expect(changed=5, removed=0)
    yield client.work("Recompute", lambda: client.wait(client.create(f"suppliers/{own.supplier}/recompute/")))
    yield client.work("Go back a version", partial(client.post, f"suppliers/{own.supplier}/versions/2/restore/"))


def time_decisions(client: Client, lists: PriceLists) -> Iterator[Timing]:
    own = Round(client, lists, "Decisions")
    own.by_api(lists.write(lists.edition(0)))
    file = lists.write(lists.edition(1, rise=0.2, nth=2))
    yield client.work("A delivery in which a guard holds every second price", partial(own.by_api, file))
    own.expect(waiting=-(-lists.rows // 2))
    job = f"jobs/job/{(number := own.job['id'])}"
    yield client.look("Its report", f"{job}/change/")
    yield client.work("The report as a workbook", partial(client.download, f"{job}/report.xlsx", own.got))
    yield client.look("Its held changes", f"{job}/held/")
    yield client.look("Held changes with a word", f"{job}/held/?q=bolt")
    yield client.work("100 held changes, API", partial(client.get, f"jobs/{number}/waiting/?page=2"))
    yield client.work("Decline one", partial(client.post, f"jobs/{number}/decline/", rows=[2]))
    yield client.work("Approve one", lambda: client.wait(client.create(f"jobs/{number}/approve/", rows=[4])))
    yield client.work("Approve the rest", lambda: client.wait(client.create(f"jobs/{number}/approve/")))
    yield client.look("A version's changes", _address(client.page(f"{own.page}/versions/"), r"/versions/\d+/"))

    half = lists.write(lists.edition(0)[: lists.rows // 3])
    yield client.work("A delivery that is held as a whole", partial(own.by_api, half))
    own.expect(publication="held")
    yield client.work("Publish it", lambda: client.wait(client.create(f"jobs/{own.job['id']}/accept/")))
    own.expect(publication="published")

    doubtful = pc.binary_join_element_wise(lists.articles["pack"], "250", ",")
    asking = client.upload("jobs/", lists.write(lists.edition(0, weight=doubtful)), supplier=own.supplier)
    answers = {each["id"]: each["answers"][0]["value"] for each in wait_for(lambda: own.job["questions"], "a question")}
    answer = partial(client.create, f"jobs/{asking}/answers/", answers=answers)
    yield client.work("Answer a question, to the new result", lambda: client.wait(answer()))


def time_corrections(client: Client, lists: PriceLists) -> Iterator[Timing]:
    own = Round(client, lists, "Corrections")
    weights = pc.if_else(lists.every(20), "k. A", lists.articles["weight"])
    file = lists.write(lists.edition(0, weight=weights))
    yield client.work("A first delivery by link, with one row in 20 rejected", partial(own.by_link, file))
    number, rejected = own.job["id"], own.job["rows"]["rejected"]
    yield client.work("The link's first page", partial(own.fetch, ""))
    yield client.work("The template", partial(own.fetch, "template.xlsx"))
    yield client.work("The link's page of rows to correct", partial(own.fetch, f"{number}/"))
    yield client.work("The workbook of rows to correct", partial(own.fetch, f"{number}/rows.xlsx"))
    count = _correct(own.got, workbook := lists.folder / "corrected.xlsx")

    def apply() -> None:
        send(own.visitor, f"{own.link}{number}/rows.xlsx", workbook, {})
        wait_for(lambda: client.get(f"jobs/{number}/")["rows"]["rejected"] == rejected - count, "the corrections", 300)

    yield client.work(f"Its {count:,} corrections, upload to published", apply)
    yield client.work("The link's page afterwards", partial(own.fetch, f"{number}/"))
    yield client.look("The job's page afterwards", f"jobs/job/{number}/change/")
    yield client.look("The review page afterwards", f"jobs/job/{number}/review/")


def _correct(handed_out: Path, target: Path) -> int:
    """Gives each row a weight of its own."""
    with handed_out.open("rb") as stream:
        sheet = (book := load_workbook(stream)).worksheets[0]
    column = [cell.value for cell in sheet[1]].index("Gewicht") + 1
    for row in range(2, sheet.max_row + 1):
        sheet.cell(row, column).value = f"{row},5"
    book.save(target)
    return int(sheet.max_row) - 1


def _address(page: str, pattern: str) -> str:
    return html.unescape(re.findall(f'/admin/([^"]+{pattern})"', page)[0])
