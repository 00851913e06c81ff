"""The dry run on a supplier's Settings page."""

import json
from hashlib import sha256
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Max
from django.http import HttpRequest, JsonResponse
from django.utils.translation import gettext as _

from imports.accounts.access import Ability
from imports.configuration.posted_answers import posted_answers
from imports.configuration.steps import steps_of
from imports.files.models import Upload
from imports.projects.admin.dry_runs import DryRunForm
from imports.projects.admin.samples import RECENT_UPLOADS, as_sample
from imports.projects.plans import format_choice
from imports.suppliers.admin.suppliers import SupplierAdmin
from imports.suppliers.dry_runs import SupplierDryRun
from imports.suppliers.models import Supplier


class SupplierDryRunForm(DryRunForm):
    def __init__(self, request: HttpRequest, supplier: Supplier) -> None:
        super().__init__(request)
        self.supplier = supplier

    def dry_run(self, data: dict[str, Any]) -> SupplierDryRun:
        if data["organization"] != self.supplier.organization:
            raise ValidationError(_("Reload the page."))
        reading = {"input_format": format_choice(data["read_with"]), "answers": posted_answers(data["answers"])}
        return SupplierDryRun.model_validate({"supplier": self.supplier.pk, "steps": self.steps(), **reading})


@SupplierAdmin.page("dry-run/", "try", Ability.CONFIGURE, post=True)
def start(admin: SupplierAdmin, request: HttpRequest, supplier: Supplier) -> JsonResponse:
    return SupplierDryRunForm(request, supplier).start()


@SupplierAdmin.page("dry-run/samples/", "samples", Ability.CONFIGURE)
def samples(admin: SupplierAdmin, request: HttpRequest, supplier: Supplier) -> JsonResponse:
    """Its own latest files and formats, and a mark by which the page notices a change in what they go through."""
    uploads = Upload.objects.filter(inputs__job__supplier=supplier).annotate(last=Max("inputs__job")).order_by("-last")
    formats = supplier.tried_formats()
    settings = json.dumps([[each.as_json() for each in formats], steps_of(supplier.project)])
    return JsonResponse(
        {
            "samples": [as_sample(upload) for upload in uploads[:RECENT_UPLOADS]],
            "formats": [("automatic", _("The first format that fits")), *((each.pk, each.name) for each in formats)],
            "saved": sha256(settings.encode()).hexdigest(),
        }
    )
