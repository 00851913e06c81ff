"""A link's first page: the upload, the template and the latest deliveries."""

from io import BytesIO
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from imports.deliveries.links.correcting import FOR_SUPPLIER
from imports.deliveries.links.gate import Visit, through_link
from imports.deliveries.links.standing import Standing, deliveries_of
from imports.deliveries.receiving import receive
from imports.files.forms import file_field
from imports.files.uploads import TOO_LARGE
from imports.jobs.models import Channel
from imports.suppliers.deliveries import SupplierDelivery
from imports.suppliers.models import Mode
from imports.suppliers.templates import template_of
from transformations.for_suppliers.template_workbook import write_template

LATEST = 10
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class FileForm(forms.Form):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.fields["file"] = file_field()
        self.fields["file"].label = _("File")


def upload(visit: Visit, form: FileForm) -> HttpResponse | None:
    """None comes with the reasons among the form's errors."""
    if not form.is_valid():
        return None
    supplier = visit.supplier
    try:
        asked = SupplierDelivery(supplier=supplier.pk)
        job, is_unchanged = receive(asked, [form.cleaned_data["file"]], supplier.organization, None, Channel.LINK)
    except ValidationError as error:
        form.add_error(None, reasons_in(error, visit))
        return None
    return redirect(visit.url("delivery", job.pk) + ("?unchanged" if is_unchanged else ""))


def reasons_in(error: ValidationError, visit: Visit) -> list[str]:
    """Any other reason is about the set-up, and may name a list or a project."""
    errors = getattr(error, "error_dict", {}).get("file") or getattr(error, "error_list", [])
    if errors and all(each.code in (FOR_SUPPLIER, TOO_LARGE) for each in errors):
        return error.messages
    not_now = _("This cannot be taken at the moment, and the reason is not in your file. Please tell {organization}.")
    return [not_now.format(organization=visit.supplier.organization.name)]


def as_download(content: bytes, name: str) -> HttpResponse:
    disposition = content_disposition_header(True, f"{name}.xlsx") or "attachment"
    return HttpResponse(content, XLSX, headers={"Content-Disposition": disposition})


@through_link("GET", "POST")
def home(visit: Visit) -> HttpResponse:
    request = visit.request
    form = FileForm(request.POST, request.FILES) if request.method == "POST" else FileForm()
    if answer := upload(visit, form):
        return answer
    latest = [Standing.of(job) for job in deliveries_of(visit.supplier)[:LATEST]]
    is_update, has_template = visit.supplier.mode == Mode.UPSERT, bool(visit.supplier.project.key)
    return visit.page("home", form=form, latest=latest, is_update=is_update, has_template=has_template)


@through_link("GET", is_transfer=True)
def template(visit: Visit) -> HttpResponse:
    try:
        columns = template_of(visit.supplier).columns
    except ValidationError:
        raise Http404 from None
    write_template(columns, visit.supplier.mode == Mode.UPSERT, book := BytesIO(), _)
    return as_download(book.getvalue(), _("template"))
