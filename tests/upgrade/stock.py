"""Takes stock of what an installation holds. The release and its successor are asked the same questions."""

import codecs
import json
import re

from tests.upgrade.people import HISTORIES, JOBS, LISTS, checksum, links, page, table, values, words


def configuration(api):
    return {name: api.get(f"{name}/").json()["results"] for name in HISTORIES}


def histories(session):
    def revision(section):
        return {"title": words(section.h2), "content": json.loads(section.select_one("details pre").text)}

    return {
        name: [revision(section) for section in page(session, f"{path}/history/").select(".sdm-revision")]
        for name, path in HISTORIES.items()
    }


def job(api, session, number):
    answer = api.get(f"jobs/{number}/").json()
    names = answer.pop("downloads")
    if "dry_run" in answer["kind"]:
        del answer["created_at"]  # the test sets it, or the job would have expired
    uploads = links(session, f"{JOBS}/{number}/change/", rf"/job/{number}/upload/\d+/$")
    return answer | {
        "downloads": {name: values(name, api.get(f"jobs/{number}/download/{name}/").content) for name in names},
        "uploads": [checksum(session.get(path)) for path in uploads],
    }


def corrections(session, number):
    """The change, who made it, and its state."""
    log = page(session, f"{JOBS}/{number}/review/").select("#log tbody tr")
    return [
        [[words(value) for value in row.select(".sdm-value")], words(row.select("td")[2]).split()[0], words(state)]
        for row in log
        for state in row.select(".sdm-status")
    ]


def master_list(api, session, number):
    def version(path):
        # The admin's CSV has gained a byte-order mark since the release.
        files = {name: session.get(path + name).removeprefix(codecs.BOM_UTF8) for name in ("export.csv", "export.xlsx")}
        exports = {name: values(name, content) for name, content in files.items()}
        return {"changes": table(session, path, ".sdm-changes tr"), **exports}

    return {
        "records": api.get(f"lists/{number}/records/").json()["results"],
        "versions": api.get(f"lists/{number}/versions/").json()["results"],
        "pages": {path: version(path) for path in links(session, f"{LISTS}/{number}/versions/", r"/versions/\d+/$")},
    }


def accounts(session):
    def column(path, *fields):
        rows = page(session, path).select("#result_list tbody tr")
        return [[words(row.select_one(f".field-{field}")) for field in fields] for row in rows]

    return {
        "members": column("/admin/accounts/membership/", "user", "organization", "role"),
        "tokens": column("/admin/accounts/apitoken/", "name", "prefix", "user", "state"),
        "keys": column("/admin/sftp/key/", "name", "organization", "fingerprint"),
    }


def deliveries(session):
    found = links(session, "/admin/sftp/delivery/", r"/delivery/\d+/download/$")
    return {re.search(r"\d+", path)[0]: session.get(path).decode() for path in found}
