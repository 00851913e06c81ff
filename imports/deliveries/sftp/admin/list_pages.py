"""A list's SFTP tab, and its button “Import from SFTP now”."""

from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect

from imports.accounts.access import Ability
from imports.deliveries.earlier import patterns_of
from imports.deliveries.sftp.admin.deliveries import outcomes
from imports.deliveries.sftp.models import Fate, ImportRequest
from imports.masterdata.admin import MasterDataListAdmin
from imports.masterdata.admin.tables import ROWS_A_PAGE
from imports.masterdata.models import MasterDataList

page = MasterDataListAdmin.page


@page("sftp/", "sftp")
def files(
    admin: MasterDataListAdmin, request: HttpRequest, master_list: MasterDataList, asked: ImportRequest | None = None
) -> HttpResponse:
    matched = outcomes().filter(master_list=master_list).select_related("delivery__organization")
    newest_first = matched.order_by("-delivery__arrived_at", "-delivery_id")
    return admin.render(
        request,
        master_list,
        "sftp",
        asked=asked,
        patterns=patterns_of(master_list),
        page=Paginator(newest_first, ROWS_A_PAGE).get_page(request.GET.get("page")),
        may_manage_keys=admin.allows(request, Ability.MANAGE_KEYS, master_list),
    )


@page("sftp/import/", "sftp_import", Ability.WORK, post=True)
def import_now(admin: MasterDataListAdmin, request: HttpRequest, master_list: MasterDataList) -> HttpResponse:
    with transaction.atomic():
        asked = ImportRequest.objects.create(master_list=master_list, created_by_id=request.user.pk)
        asked.wake()
    return redirect("admin:masterdata_masterdatalist_sftp_answer", master_list.pk, asked.pk)


@page("sftp/import/<int:request_id>/", "sftp_answer")
def answer(
    admin: MasterDataListAdmin, request: HttpRequest, master_list: MasterDataList, request_id: int
) -> HttpResponse:
    asked = get_object_or_404(ImportRequest, master_list=master_list, pk=request_id)
    if "progress" in request.GET:
        return JsonResponse({"waiting": asked.due_at is not None})
    if asked.result == Fate.IMPORTED and asked.job:
        return redirect(asked.job)
    return files(admin, request, master_list, asked)
