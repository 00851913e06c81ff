"""Stored copies of the released ONIX, GDSN and Google Merchant formats."""

import json
from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps

from imports.accounts.models import Organization
from imports.configuration.models import Revision
from imports.files.models import InputFormat
from tests.engine.helpers import convert, records
from tests.engine.test_ready_made import SAMPLES
from transformations.ready_made import ready_made_formats

migration = import_module("imports.files.migrations.0003_mended_standards")
SENDER = {"path": ["/", "r", "from[name='Lumo']", "name"], "name": "sender", "identifies": True}


def released(slug):
    return json.loads((Path(__file__).parent / "released_formats" / f"{slug}.json").read_bytes())["params"]


@pytest.mark.django_db
@pytest.mark.parametrize("slug", migration.RELEASED.values())
def test_only_unchanged_copies_are_mended_and_keep_their_columns(slug):
    plain, own, edited = released(slug), released(slug) | {"decimal_separator": ","}, released(slug)
    own["sources"][0]["columns"].append(SENDER)
    edited["sources"][0]["columns"][1]["name"] = "mine"
    organization = Organization.objects.create(name="Shop")
    for name, params in (("plain", plain), ("own", own), ("edited", edited)):
        InputFormat.objects.create(organization=organization, name=name, file_type="xml", params=params)

    migration.mend(apps, None)

    after, today = {row.name: row for row in InputFormat.objects.all()}, ready_made_formats()[slug]["params"]
    assert (after["plain"].params, after["edited"].params) == (today, edited)
    assert after["own"].params["sources"][0]["columns"] == [*today["sources"][0]["columns"], SENDER]
    assert after["own"].params["decimal_separator"] == ","
    assert Revision.objects.filter(object_id=after["plain"].pk)[0].content == after["plain"].as_json()
    document = next(sample[1] for sample in SAMPLES if sample[0] == slug)
    for old, new in zip(records(convert(document, plain)), records(convert(document, today)), strict=True):
        assert old.items() <= new.items()
