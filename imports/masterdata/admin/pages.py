"""A list's pages: its records, its versions and what each changed, export and rollback."""

import re
from functools import partial
from operator import attrgetter

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from imports.accounts.access import Ability
from imports.jobs.previews import shown_positions
from imports.masterdata import publishing, reading
from imports.masterdata.admin import versions
from imports.masterdata.admin.lists import MasterDataListAdmin
from imports.masterdata.admin.tables import paged
from imports.masterdata.models import MasterDataList
from transformations import Refusal
from transformations.table import pages

page = MasterDataListAdmin.page

page("versions/", "versions")(versions.versions)
page("versions/<int:version_id>/", "changes")(versions.changes)
page("versions/<int:version_id>/restore/", "restore", Ability.CONFIGURE, post=True)(
    partial(versions.go_back, publishing.restore)
)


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
    own = shown_positions(found.columns, found.rows)
    shown = {"columns": [found.columns[n] for n in own], "rows": [[row[n] for n in own] for row in found.rows]}
    table = {"found": found, "shown": shown, "hidden_columns": len(found.columns) - len(own)}
    return admin.render(request, master_list, "records", page=position, **table, **asked)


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
