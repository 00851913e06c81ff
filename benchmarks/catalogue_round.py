"""A catalogue of two large suppliers through the running service: pages, exports and destinations."""

from __future__ import annotations

import html
import logging
import re
import shutil
from collections.abc import Iterator
from datetime import date
from functools import partial

from benchmarks.client import Client, Timing
from benchmarks.price_lists import PriceLists, add_project
from tests.e2e.service import wait_for
from tests.remotes.servers import PASSWORD, HttpServer, Page, SftpServer
from tests.sending.buckets import S3Server

VARIANTS = {"type": "variants", "name": "parent", "by": ["model"], "axes": ["colour"]}
SHOPS = {
    "shopify": {"Variant SKU": "sku", "Title": "name", "Body (HTML)": "description", "Variant Price": "price"},
    "woocommerce": {"SKU": "sku", "Name": "name", "Description": "description", "Regular price": "price"},
    "akeneo": {"sku": "sku", "name": "name", "description": "description", "colour": "colour"},
}


def _add_shop(client: Client, system: str) -> int:
    columns = [{"name": name, "from": source} for name, source in SHOPS[system].items()]
    params = {"columns": columns, "shop": {"system": system}}
    return client.create("output-formats/", name=system, file_type="csv", params=params)


def time_catalogue(client: Client, lists: PriceLists) -> Iterator[Timing]:
    project = add_project(client, "Shop", VARIANTS, output_formats=[_add_shop(client, each) for each in SHOPS])
    first, second = (lists.add_supplier(client, name, project) for name in ("Adler", "Volta"))
    client.run("jobs/", lists.write(lists.edition(0)), supplier=first)
    client.run("jobs/", lists.write(lists.edition(1)[: lists.rows // 2]), supplier=second)
    pages, got = f"catalogue/catalogue/{project}/", lists.folder / "got"
    for name, address in {
        "The first page of articles": "",
        "A late page": f"?page={lists.rows // 100 + 1}",
        "A search for two words": "?q=bolt+galvanised",
        "A search for a GTIN": f"?q={lists.articles['ean'][7]}",
        "A filter by a field": "?field=country&value=DE",
        "The overlaps": "overlaps/",
        "The variants": "variants/",
    }.items():
        yield client.look(name, pages + address)
    article = html.unescape(re.findall(r'/admin/([^"]+/article/[^"]+)', client.page(pages))[0])
    yield client.look("An article", article)
    for size, search in ((100, ""), (10_000, ""), (100, "bolt")):
        address = f"projects/{project}/records/?page_size={size}&page={1 + (lists.rows > 10 * size)}&search={search}"
        yield client.work(f"{size:,} records, API{', with a search' * bool(search)}", partial(client.get, address))

    def export(name: str, query: str) -> Timing:
        return client.work(name, partial(client.download, f"{pages}download/?{query}", got))

    yield export("Export all as CSV", "output=csv")
    yield export("Export the smaller supplier as xlsx", f"output=xlsx&supplier={second}")
    yield export("Export today's changes", f"output=csv&since={date.today()}")
    for system in SHOPS:
        yield export(f"Export the larger supplier for {system}", f"output={system}.csv&supplier={first}")
    got.unlink()
    yield from _time_destinations(client, lists, project, first)


def _time_destinations(client: Client, lists: PriceLists, project: int, supplier: int) -> Iterator[Timing]:
    def wait_until_sent(destination: int, before: str | None = None) -> None:
        def is_sent() -> bool:
            if (state := client.get(f"destinations/{destination}/"))["error"]:
                raise RuntimeError(state["error"])
            return bool(state["sent_at"] != before)

        wait_for(is_sent, "the file", 300)

    def push(name: str, **settings: object) -> None:
        added.append(client.create("destinations/", name=name, project=project, **settings))
        wait_until_sent(added[-1])

    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # the S3 server's
    added: list[int] = []
    (inbox := lists.folder / "inbox").mkdir()
    with HttpServer() as web, SftpServer(inbox) as ssh, S3Server() as s3:
        web.pages["/in"] = Page()
        places = {
            "SFTP": {"url": ssh.url, "username": "sdm", "password": PASSWORD, "host_key": ssh.fingerprint},
            "S3": {"url": "s3://erp/in", "endpoint": f"http://127.0.0.1:{s3.port}", "region": "us-east-1", **s3.keys},
            "HTTP": {"url": f"{web.url}/in", "content": "changes"},
        }
        for name, settings in places.items():
            yield client.work(f"Push all to a new destination, {name}", partial(push, name, **settings))
        for destination in added[:-1]:
            client.api.delete(f"{client.url}/api/v1/destinations/{destination}/").raise_for_status()
        before, file = client.get(f"destinations/{added[-1]}/")["sent_at"], lists.write(lists.edition(2))
        client.run("jobs/", file, supplier=supplier)
        yield client.work("Push a delivery's changes, once it is done", partial(wait_until_sent, added[-1], before))
        client.api.delete(f"{client.url}/api/v1/destinations/{added[-1]}/").raise_for_status()
    shutil.rmtree(inbox)
