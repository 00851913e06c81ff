"""A list's pages: its records, its versions and what each changed, export and rollback."""

import re
from functools import partial
from operator import attrgetter, itemgetter

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from imports.accounts.access import Ability
from imports.masterdata import publishing, reading
from imports.masterdata.admin.lists import MasterDataListAdmin
from imports.masterdata.admin.tables import ROWS_A_PAGE, changes_table, paged
from imports.masterdata.models import MasterDataList
from transformations import Refusal
from transformations.table import pages
from transformations.versions.changes import KINDS

page = MasterDataListAdmin.page


@page("records/", "records")
def records(admin: MasterDataListAdmin, request: HttpRequest, master_list: MasterDataList) -> HttpResponse:
    search, partition = (request.GET.get(name, "").strip()[:200] for name in ("q", "partition"))
    if "record" in request.GET:
        return _one_record(admin, request, master_list)

    def read(offset: int, limit: int) -> pages.Page:
        return reading.read_records(master_list.live, search=search, partition=partition, offset=offset, limit=limit)

    found, position = paged(request, read, attrgetter("total"))
    is_unknown = bool(partition and master_list.live and not reading.knows_partition(master_list.live, partition))
    asked = {"search": search, "partition": partition, "is_unknown_partition": is_unknown}
    return admin.render(request, master_list, "records", found=found, page=position, **asked)


def _one_record(admin: MasterDataListAdmin, request: HttpRequest, master_list: MasterDataList) -> HttpResponse:
    """As an explanation links to it, in the version that the job read."""
    number, record = (request.GET.get(name, "") for name in ("version", "record"))
    if not all(re.fullmatch("[1-9][0-9]{0,8}", text) for text in (number, record)):
        raise Http404
    version = get_object_or_404(master_list.versions, number=int(number))
    found = reading.read_records(version, offset=int(record) - 1, limit=1)
    if not found.rows:
        raise Http404
    return admin.render(request, master_list, "record", found=found, version=version, record=record)


@page("versions/", "versions")
def versions(admin: MasterDataListAdmin, request: HttpRequest, master_list: MasterDataList) -> HttpResponse:
    published = master_list.versions.exclude(number=None).select_related("restored_by").defer("partitions")
    position = Paginator(published, ROWS_A_PAGE).get_page(request.GET.get("page"))
    return admin.render(request, master_list, "versions", page=position)


@page("versions/<int:version_id>/", "changes")
def changes(
    admin: MasterDataListAdmin, request: HttpRequest, master_list: MasterDataList, version_id: int
) -> HttpResponse:
    version = get_object_or_404(master_list.versions, pk=version_id)
    kind = request.GET["kind"] if request.GET.get("kind") in KINDS else None
    with version.open("changes") as file:
        table, position = paged(request, partial(changes_table, file, kind), itemgetter("total"))
    counts = [(name, getattr(version, name)) for name in KINDS]
    return admin.render(
        request, master_list, "changes", version=version, table=table, page=position, kind=kind, counts=counts
    )


@page("versions/<int:version_id>/export.<slug:extension>", "export")
def export(
    admin: MasterDataListAdmin, request: HttpRequest, master_list: MasterDataList, version_id: int, extension: str
) -> HttpResponseBase:
    if extension not in ("csv", "xlsx"):
        raise Http404
    try:
        return reading.export(request, get_object_or_404(master_list.versions, pk=version_id), extension)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect(master_list)


@page("versions/<int:version_id>/restore/", "restore", Ability.CONFIGURE, post=True)
def restore(
    admin: MasterDataListAdmin, request: HttpRequest, master_list: MasterDataList, version_id: int
) -> HttpResponse:
    version = get_object_or_404(master_list.versions.exclude(number=None), pk=version_id)
    publishing.restore(version, request.user)
    admin.log_change(request, master_list, f"Made version {version.number} live again.")
    messages.success(request, f"{version} is live again.")
    return redirect("admin:masterdata_masterdatalist_versions", master_list.pk)
