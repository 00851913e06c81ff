"""Loads the examples into an organization of their own, and runs each as a job."""

import json
from typing import Any

from django.conf import settings
from django.core.files import File
from django.db import transaction
from django.db.models import Model

from imports.accounts.models import Organization
from imports.configuration.history.recording import changes_by
from imports.configuration.steps import parse_steps, replace_steps
from imports.deliveries.receiving import receive
from imports.files.models import InputFormat
from imports.jobs.models import Channel, Job
from imports.jobs.requests import JobRequest
from imports.masterdata.list_imports import ListImport
from imports.masterdata.models import MasterDataList
from imports.projects.layouts.creating import article_layout
from imports.projects.models import Project
from imports.projects.runs import ProjectRun
from imports.suppliers.deliveries import SupplierDelivery
from imports.suppliers.history import SUPPLIERS
from imports.suppliers.models import Supplier
from transformations.messages.message import Message


@transaction.atomic
@changes_by(None, Message("way.example"))
def load() -> None:
    """Only once, so that whatever the user has since changed, renamed or deleted stays so."""
    if Job.objects.filter(channel=Channel.DEMO).exists():
        return
    organization, _ = Organization.objects.get_or_create(name="Demo")
    examples = _read("demo.json")["projects"]
    for example in examples:
        _add(InputFormat(organization=organization, **_read(example["format"])))
    for example in examples:
        project = Project(organization=organization, name=example["name"])
        _add(project)
        replace_steps(project, parse_steps(_read(example["steps"])))
        _deliver(ProjectRun(project=project.pk), example["file"], organization)
    for example in _read("demo.json")["lists"]:
        _load_list(example, organization)
    for name in _read("demo.json")["suppliers"]:
        _load_supplier(_read(name), organization)


def _load_supplier(example: dict[str, Any], organization: Organization) -> None:
    files, formats = example.pop("files"), example.pop("formats")
    for each in formats:
        _add(InputFormat(organization=organization, **each))
    supplier = Supplier(organization=organization)
    named = {"project": article_layout(organization.pk).name, "input_formats": [each["name"] for each in formats]}
    SUPPLIERS.save(supplier, example | named)
    for name in files:
        _deliver(SupplierDelivery(supplier=supplier.pk), f"suppliers/{name}", organization)


def _load_list(example: dict[str, Any], organization: Organization) -> None:
    master_list = MasterDataList(organization=organization, name=example["name"], list_type=example["list_type"])
    master_list.config = _read(example["config"])
    _add(master_list)
    _deliver(ListImport(master_list=master_list.pk), example["file"], organization)


def _deliver(request: JobRequest, name: str, organization: Organization) -> None:
    with (settings.SDM_EXAMPLES_DIR / name).open("rb") as file:
        receive(request, [File(file)], organization, channel=Channel.DEMO)


def _read(name: str) -> Any:
    return json.loads((settings.SDM_EXAMPLES_DIR / name).read_bytes())


def _add(row: Model) -> None:
    row.full_clean()
    row.save()
