"""Loads the examples into an organization of their own, and runs each as a job."""

import json
from typing import Any

from django.conf import settings
from django.core.files import File
from django.db import transaction
from django.db.models import Model

from imports.accounts.models import Organization
from imports.configuration.history.recording import changes_by
from imports.files.models import InputFormat
from imports.jobs.intake import submit, submit_import
from imports.jobs.models import Job, Project, Source, Step
from imports.masterdata.models import MasterDataList


@transaction.atomic
@changes_by(None, "Example")
def load() -> None:
    """Only once, so that whatever the user has since changed, renamed or deleted stays so."""
    if Job.objects.filter(source=Source.DEMO).exists():
        return
    organization, _ = Organization.objects.get_or_create(name="Demo")
    examples = _read("demo.json")["projects"]
    for example in examples:
        _add(InputFormat(organization=organization, **_read(example["format"])))
    for example in examples:
        project = Project(organization=organization, name=example["name"])
        _add(project)
        for position, step in enumerate(_read(example["steps"])):
            _add(Step(project=project, position=position, type=step.pop("type"), params=step))
        with (settings.SDM_EXAMPLES_DIR / example["file"]).open("rb") as file:
            submit([File(file)], organization=organization, project=project, source=Source.DEMO)
    for example in _read("demo.json")["lists"]:
        _load_list(example, organization)


def _load_list(example: dict[str, Any], organization: Organization) -> None:
    master_list = MasterDataList(organization=organization, name=example["name"], list_type=example["list_type"])
    master_list.config = _read(example["config"])
    _add(master_list)
    with (settings.SDM_EXAMPLES_DIR / example["file"]).open("rb") as file:
        submit_import(master_list, [File(file)], source=Source.DEMO)


def _read(name: str) -> Any:
    return json.loads((settings.SDM_EXAMPLES_DIR / name).read_bytes())


def _add(row: Model) -> None:
    row.full_clean()
    row.save()
