"""Questions and corrections, as a program handles them."""

import json

import pytest

PRICE = {"type": "normalization", "fields": [{"name": "price", "type": "number"}]}
DOUBTFUL = b"sku;name;price\nA;Nut;1.299\nB;Bolt;15\n"


@pytest.fixture
def project(api):
    return api.add("projects/", name="Prices", steps=[PRICE])


def output(api, job):
    return api.get(f"jobs/{job['id']}/download/output.csv/").getvalue().decode().split()


def test_a_question_is_answered_and_kept(api, api_as, project):
    job = api.finished(api.upload("jobs/", DOUBTFUL, project=project))
    (question,), address = job["questions"], f"jobs/{job['id']}/answers/"
    assert (question["option"], {each["value"] for each in question["answers"]}) == ("decimal_separator", {".", ","})
    body = {"answers": {question["id"]: ","}, "keep": True}
    assert api.post(f"jobs/{job['id']}/accept/").status_code == 409
    assert api_as("member").post(address, body).status_code == 403
    assert api.post(address, {"answers": {question["id"]: ";"}}).status_code == 409
    successor = api.finished(api.post(address, body))
    assert api.post(address, body).json()["id"] == successor["id"]
    for each in (successor, api.finished(api.upload("jobs/", DOUBTFUL, project=project))):
        assert output(api, each) == ["sku,name,price", "A,Nut,1299", "B,Bolt,15"]


def test_a_job_is_accepted_unanswered_only_on_request(api, project):
    job = api.finished(api.upload("jobs/", DOUBTFUL, project=project))
    assert api.post(f"jobs/{job['id']}/accept/?unanswered=true").json()["status"] == "done"


@pytest.mark.parametrize("path", ["jobs/", "dry-runs/"])
def test_answers_come_with_the_file(api, project, path):
    def upload(value):
        return api.upload(path, DOUBTFUL, project=project, answers=json.dumps(value))

    assert output(api, api.finished(upload({"decimal_separator": ","})))[1] == "A,Nut,1299"
    for wrong in ({"decimal_separator": ";"}, {"nonsense": 1}, [1]):
        assert api.faults(upload(wrong)) == ["answers"]


def test_rows_are_fixed_dropped_and_applied(api, project):
    job = api.finished(api.upload("jobs/", b"sku,price\nA,ask\nB,free\nC,3\n", project=project))
    at = f"jobs/{job['id']}/"
    first, second = api.get(f"{at}rejected/").json()["results"]
    (fault,) = first["faults"]
    assert (first["values"], fault["value"], fault["fixed_to"]) == ({"sku": "A", "price": "ask"}, "ask", None)
    assert all(fault["codes"]) and "not a number" in fault["reasons"][0]
    cell = {"row": first["row"], "cell": fault["cell"]}
    assert api.post(f"{at}fix/", {**cell, "value": "1"}).json()["is_waiting"]
    conflict = api.post(f"{at}fix/", {**cell, "value": "2"})
    assert conflict.status_code == 409
    api.post(f"{at}fix/", {**cell, "value": "2", "seen": conflict.json()["seen"]})
    drop = api.post(f"{at}drop/", {"row": second["row"]}).json()
    assert api.get(f"{at}rejected/").json()["results"][1]["dropped"]
    assert api.post(f"{at}undo/", {"correction": drop["id"]}).json()["undone_at"]
    assert api.post(f"{at}accept/").status_code == 409
    assert api.finished(api.post(f"{at}apply/"))["status"] == "done"
    assert api.get(f"{at}corrections/").json()["count"] == 3
    assert api.post(f"{at}accept/").json()["status"] == "done"
    assert output(api, job) == ["sku,price", "A,2", "C,3"]


def test_rejected_rows_come_whole_or_not_at_all(api, project, monkeypatch):
    long = "x" * 2_000_000
    job = api.finished(api.upload("jobs/", f"sku,price\n1,{long}\n".encode(), project=project))
    (row,) = api.get(f"jobs/{job['id']}/rejected/").json()["results"]
    assert row["values"]["price"] == row["faults"][0]["value"] == long
    monkeypatch.setattr("transformations.table.pages.WHOLE_BYTES", len(long))
    assert api.faults(api.get(f"jobs/{job['id']}/rejected/")) == ["page_size"]
