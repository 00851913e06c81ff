"""The log names jobs, and holds neither cells nor secrets, even when something breaks."""

import io
import logging

import pytest

from imports.deliveries import receiving
from imports.jobs import attempt

AS_NUMBER = {"type": "normalization", "fields": [{"name": "price", "type": "number"}]}
PRIVATE = b"sku,price\nhush-1,hush-2\n"


@pytest.fixture
def log():
    """All that the product's own handler writes."""
    handler = next(handler for handler in logging.getLogger().handlers if handler.name == "console")
    before = handler.setStream(stream := io.StringIO())
    yield stream
    handler.setStream(before)


def choke(*args, **kwargs):
    float(PRIVATE.decode())


def test_a_jobs_lines_carry_its_id_and_no_cell(api, log, monkeypatch):
    project = api.add("projects/", name="Prices", steps=[AS_NUMBER])
    reviewed = api.finished(api.upload("jobs/", PRIVATE, project=project))
    monkeypatch.setattr(attempt, "run", choke)
    broken = api.finished(api.upload("jobs/", PRIVATE, project=project))

    assert f"job {reviewed['id']}: review" in log.getvalue()
    assert f"job {broken['id']}: ValueError" in log.getvalue()
    assert "hush" not in log.getvalue()


def test_a_crashed_request_logs_its_place_but_no_cell_query_or_token(api, log, monkeypatch):
    project = api.add("projects/", name="Prices")
    monkeypatch.setattr(receiving, "submit", choke)
    api.raise_request_exception = False

    assert api.upload("jobs/?search=hush", PRIVATE, project=project).status_code == 500
    assert "in choke" in log.getvalue()
    assert "hush" not in log.getvalue()
    assert api.secret not in log.getvalue()
