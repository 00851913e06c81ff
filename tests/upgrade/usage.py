"""What people did with the released SDM before it was upgraded. `make.py` plays it."""

import html
import json
import re

from tests.e2e.api import Api
from tests.e2e.service import wait_for
from tests.sftp.clients import Sender
from tests.upgrade.people import JOBS, Review

STEPS = [
    {"type": "mapping", "fields": [{"name": name, "from": name.title()} for name in ("sku", "label", "price")]},
    {"type": "normalization", "fields": [{"name": "price", "type": "number"}]},
    {"type": "extraction", "fields": [{"name": "pack", "from": "label", "pattern": r"box of (\d+)"}]},
]
OUTPUTS = {
    "csv": {"separator": ";", "encoding": "cp1252", "decimal_separator": ",", "columns": [{"name": "price"}]},
    "xlsx": {},
    "jsonl": {},
    "parquet": {},
}
CLEAN = "Sku;Label;Price\n007;Größe 9, box of 12;1.234,50\n008;=1+1;0,5\n".encode()
FAULTY = b"Sku,Label,Price\nA1,Bolt,1.50\nA2,Nut,tbd\n"
# A later engine may pass over rows 2, 7 and 13, and must not count the others differently for it.
UNTIDY = b"""Sku;Label;Price
;;EUR
A1;Anvil;1.299
A2;Bolt;ask
A3;Clamp;3
A4;Drill;soon
Sku;Label;Price
A5;File;ask us
A6;Gauge;6
A7;Hammer;gone
A8;Jack;ask us
A9;Knife;call
Total;;1308
"""
BMECAT = b"""<BMECAT version="1.2"><HEADER><CATALOG><CURRENCY>EUR</CURRENCY></CATALOG></HEADER><T_NEW_CATALOG>
<ARTICLE><SUPPLIER_AID>0042</SUPPLIER_AID><ARTICLE_DETAILS><DESCRIPTION_SHORT>Vice</DESCRIPTION_SHORT></ARTICLE_DETAILS>
</ARTICLE></T_NEW_CATALOG></BMECAT>"""
ARTICLES = {"columns": {"article_id1": "sku", "description": "name", "gross_price": "price"}}


def articles(count, price="1.50"):
    rows = (f"{n:03},Article {'abcdefghijkl'[n]},{price if n == 1 else n}\n" for n in range(count))
    return f"sku,name,price\n{''.join(rows)}".encode()


class Usage:
    """`known` collects the ids and secrets that the test needs."""

    def __init__(self, service):
        self.service, self.session = service, service.sign_in()
        self.known = {"passwords": {service.username: service.password}, "tokens": {}, "waiting": {}}

    def add_people(self):
        people = [(role, "Demo") for role in ("viewer", "member", "manager", "it", "admin")] + [("admin", "Rival")]
        for role, organization in people:
            name = f"{organization}-{role}".lower()
            said = self.service.manage("adduser", name, "--organization", organization, "--role", role, "--token")
            self.known["passwords"][name] = re.search(r"Password: (\S+)", said)[1]
            self.known["tokens"][name] = said.split()[-1]
        self.session.post("/admin/accounts/apitoken/", action="revoke_selected", _selected_action=2)  # the member's
        self.api = Api(self.service.url, self.known["tokens"]["demo-manager"])

    def configure(self):
        api = self.api
        self.session.post("/admin/files/inputformat/ready-made/", organization=1, slug="bmecat-1-2")
        outputs = [
            api.add("output-formats/", name=f"shop-{kind}", file_type=kind, params=OUTPUTS[kind]) for kind in OUTPUTS
        ]
        self.known["project"] = project = api.add("projects/", name="Tools", steps=STEPS[:1])
        api.patch(f"projects/{project}/", json={"steps": STEPS, "output_formats": outputs})
        self.known["plain"] = api.add("projects/", name="Plain")
        self.known["renamed"] = renamed = api.add("projects/", name="Before", steps=STEPS, output_formats=outputs[:1])
        api.patch(f"projects/{renamed}/", json={"name": "After", "steps": [], "output_formats": []})
        gone = api.add("input-formats/", name="Deleted", file_type="csv", params={"columns": [{"name": "Rare"}, None]})
        api.delete(f"input-formats/{gone}/")

    def run(self, content, status, project="project"):
        job = self.api.finished(self.api.upload("jobs/", content, project=self.known[project]))
        assert job["status"] == status, job
        return job["id"]

    def run_jobs(self):
        api, known = self.api, self.known
        known["clean"] = self.run(CLEAN, "done")
        known["bmecat"] = self.run(BMECAT, "done", "plain")
        failed = self.run(b"Other,Columns\n1,2\n", "failed")
        api.finished(api.add(f"jobs/{failed}/retry/"))
        api.post(f"jobs/{self.run(FAULTY, 'review')}/accept/")
        known["dry_runs"] = [api.finished(api.upload("dry-runs/", FAULTY, steps=json.dumps(STEPS)))["id"]]
        known["wizard"] = int(re.search(r"(\d+)/$", self.session.post(f"{JOBS}/{known['clean']}/wizard/").url)[1])
        assert self.session.outcome(known["wizard"]) == "done"

    def correct(self):
        self.known["untidy"] = self.run(UNTIDY, "review")
        review = Review(self.session, self.known["untidy"])
        review.fix(4, "2", remember=True)
        review.fix(12, "99")
        review.apply()
        review.explain("A2", 2)
        review.fix(6, "4")
        review.fix(8, "58", everywhere="on")
        review.drop(10)
        review.undo("99")
        self.known["waiting"]["replay"] = self.run(FAULTY, "review")
        Review(self.session, self.known["waiting"]["replay"]).fix(3, "2.25")

    def deliver(self, master_list, content, publication):
        job = self.api.finished(self.api.upload(f"lists/{master_list}/imports/", content))
        assert job["publication"] == publication, job
        return job["id"]

    def import_lists(self):
        api, known = self.api, self.known
        known["list"] = replaced = api.add("lists/", name="Articles", list_type="articles", config=ARTICLES)
        api.patch(f"lists/{replaced}/", json={"hold_percent": 30})
        self.deliver(replaced, articles(10), "published")
        self.deliver(replaced, articles(11, "1.75"), "published")
        api.post(f"jobs/{self.deliver(replaced, articles(2), 'held')}/cancel/")
        known["held"] = self.deliver(replaced, articles(3, "9.99"), "held")
        known["dry_runs"].append(api.finished(api.upload("dry-runs/", articles(12), list=replaced))["id"])
        known["upserted"] = api.add("lists/", name="Prices", list_type="articles", config=ARTICLES, mode="upsert")
        api.finished(api.add(f"lists/{known['upserted']}/imports/", data=[{"sku": "900", "name": "Saw", "price": 9}]))

    def deliver_by_sftp(self, folder, port):
        config = ARTICLES | {"file_name_patterns": ["erp*.csv"]}
        self.known["by_sftp"] = by_sftp = self.api.add("lists/", name="ERP", list_type="articles", config=config)
        sender = Sender(folder, port, "org1")
        self.session.post("/admin/sftp/key/add/", name="ERP", organization=1, public_key=sender.public_key)
        shown = re.search(r">\[127.0.0.1\]:\d+ ([^<]+)", self.session.get("/admin/sftp/key/").decode())
        self.known |= {"host_key": html.unescape(shown[1]), "client_key": sender.read("key").decode()}
        sender.trust(f"* {self.known['host_key']}")
        for version, count in enumerate((4, 5), 1):
            sender.put("erp.csv", articles(count))
            wait_for(
                lambda live=version: self.api.get(f"lists/{by_sftp}/").json()["live_version"] == live, "the import"
            )
        sender.put("unwanted.txt", "No list asks for this.")
        wait_for(lambda: b"unwanted.txt" in self.session.get("/admin/sftp/delivery/?show=unmatched"), "the matching")

    def leave_work(self):
        """For a web server with no worker."""
        api, waiting = self.api, self.known["waiting"]
        api.post(f"jobs/{api.upload('jobs/', CLEAN, project=self.known['project'])}/cancel/")
        for name in ("queued", "running"):
            waiting[name] = api.upload("jobs/", CLEAN, project=self.known["project"])
        waiting["import"] = api.upload(f"lists/{self.known['upserted']}/imports/", articles(2))
        Review(self.session, waiting["replay"]).post("apply")
