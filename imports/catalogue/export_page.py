"""Choosing an export, and downloading it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from imports.catalogue.exports import CatalogueExport, file_name, output_named
from imports.catalogue.models import Catalogue
from imports.files.models import output_file_name
from imports.jobs import workbook_downloads
from imports.jobs.models import Job
from transformations import Refusal


class ExportForm(forms.Form):
    output = forms.ChoiceField(label=_("File"))
    supplier: Any = forms.ModelChoiceField(None, label=_("Supplier"), required=False, empty_label=_("All suppliers"))
    since = forms.DateTimeField(
        label=_("Only what has changed since"),
        required=False,
        widget=forms.DateInput({"type": "date"}),
        help_text=_(
            "Leave it empty for all live articles. With a day, the file has the articles that were added, changed "
            "or removed on or after it, and its column “mode” says new, update or delete."
        ),
    )

    def __init__(self, catalogue: Catalogue, data: Any = None, **kwargs: Any) -> None:
        super().__init__(data, label_suffix="", **kwargs)
        own = [file_name(output.as_json()) for output in catalogue.output_formats.all()]
        fields: Any = self.fields
        fields["output"].choices = [("xlsx", "Excel"), ("csv", "CSV"), *zip(own, own, strict=True)]
        fields["supplier"].queryset = catalogue.suppliers.only("name", "project").order_by("name")

    def clean_since(self) -> Any:
        since = self.cleaned_data["since"]
        if since and (since > timezone.now() or since.year < 2000):
            raise forms.ValidationError(_("Choose a day between the year 2000 and today."))
        return since


def choices(request: HttpRequest, catalogue: Catalogue) -> dict[str, Any]:
    return {"form": ExportForm(catalogue, initial=request.GET.dict())}


def download(request: HttpRequest, catalogue: Catalogue) -> HttpResponseBase | dict[str, Any]:
    if not (form := ExportForm(catalogue, request.GET)).is_valid():
        return {"form": form}
    supplier, since = form.cleaned_data["supplier"], form.cleaned_data["since"]
    output = output_named(catalogue, form.cleaned_data["output"], for_spreadsheets=True)
    assert output
    about = [*filter(None, [supplier]), *([_("changes since {day}").format(day=since.date())] if since else [])]
    stem = catalogue.name if form.cleaned_data["output"] in ("csv", "xlsx") else output["name"]
    saved_as = output_file_name(output | {"name": " - ".join(map(str, [stem, *about]))})
    asked = request.GET.copy()
    asked.pop("job", None)
    back_to = f"{reverse('admin:catalogue_export', args=[catalogue.pk])}?{asked.urlencode()}"
    try:
        export = _followed(request, catalogue) or CatalogueExport.of(catalogue, output, supplier and supplier.pk, since)
        return workbook_downloads.download(request, export, catalogue.organization_id, saved_as, back_to)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect(back_to)


def _followed(request: HttpRequest, catalogue: Catalogue) -> CatalogueExport | None:
    """The export whose progress the page showed. A delivery in the meantime must not start it over."""
    if not ((asked := request.GET.get("job", "")).isdecimal() and len(asked) < 19):
        return None
    job = Job.objects.filter(organization=catalogue.organization_id, pk=int(asked)).first()
    export = job and job.request
    return export if isinstance(export, CatalogueExport) and export.project == catalogue.pk else None
