"""The page on which people see, change and remove the choices that were made."""

import re
from collections.abc import Iterable
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from imports.accounts.access import Ability, scoped
from imports.accounts.scoped_admin import ScopedAdmin
from imports.dictionaries import choosing
from imports.dictionaries.options import Options
from imports.dictionaries.pickers import Pickers
from imports.dictionaries.queue import waiting
from imports.dictionaries.queue_page import VALUES_A_PAGE, mend
from imports.dictionaries.subjects import named_in
from imports.jobs.models import Job
from imports.masterdata.choices import ALL, Choice, EndedChoice, Sender
from imports.masterdata.models import MasterDataList
from imports.masterdata.trees import is_tree
from imports.projects.models import Project
from imports.suppliers.admin.recomputing import outdated
from imports.suppliers.models import Supplier
from transformations import Refusal
from transformations.dictionaries.fields import ListedField
from transformations.names import fold

SUBJECTS: dict[str, Any] = {"list": MasterDataList, "supplier": Supplier, "project": Project}
RELATED = ("master_list__live", "supplier", "project", "made_by")
SHOWN_CHANGES = 10
TOUCHED = re.compile("(?:pick-|all-)?([0-9]{1,18})")


def page(request: HttpRequest, admin: ScopedAdmin) -> HttpResponse:
    named = {name: row for name, model in SUBJECTS.items() if (row := named_in(request, name, model))}
    subject = next(iter(named.values()), None)
    choices = scoped(Choice.objects.filter(_about(named)), request.user)
    ended = scoped(EndedChoice.objects.filter(_about(named)), request.user)
    if request.method == "POST":
        if not admin.allows(request, Ability.CONFIGURE, subject):
            raise PermissionDenied
        _save(request, scoped(choices, request.user, Ability.CONFIGURE))
        return redirect(request.get_full_path())
    search = request.GET.get("q", "").strip()[:200]
    listed = choices.order_by("-pk").values_list("pk", "value", "option")
    found = [pk for pk, value, option in listed if fold(search) in fold(f"{value} {option}")]
    shown, pickers = Paginator(found, VALUES_A_PAGE).get_page(request.GET.get("page")), Pickers(request.user)
    rows = [
        (choice, options and pickers.number(options), options and options.labels.get(choice.option))
        for choice, options in _with_options(choices.filter(pk__in=list(shown)).order_by("-pk"))
    ]
    context = admin.page_context(
        request,
        _("Kept choices"),
        subject=subject,
        named={name: row.pk for name, row in named.items()},
        search=search,
        page=shown,
        rows=rows,
        pickers=pickers.as_json(),
        ended=ended.select_related(*RELATED)[:SHOWN_CHANGES],
        outdated=len(outdated(request.user, subject)) if ended.exists() else 0,
        may_configure=admin.allows(request, Ability.CONFIGURE),
    )
    return TemplateResponse(request, "admin/dictionaries/kept.html", context)


def _about(named: dict[str, Any]) -> Q:
    about = Q(master_list=named["list"]) if "list" in named else Q()
    if supplier := named.get("supplier"):
        about &= Sender(supplier.pk).applying & Q(master_list__organization=supplier.organization_id)
    if project := named.get("project"):
        own = Sender(None, project.pk).applying | Q(supplier__project=project)
        about &= own & Q(master_list__organization=project.organization_id)
    return about


def _with_options(choices: QuerySet[Choice]) -> Iterable[tuple[Choice, Options | None]]:
    """Without options if the list has lost that column."""
    known: dict[tuple[int, str], Options | None] = {}
    for choice in choices.select_related(*RELATED):
        master_list, place = choice.master_list, (choice.master_list_id, fold(choice.column))
        if place not in known:
            field = ListedField(
                "", master_list.name, choice.column, is_tree=place[1] == "code" and is_tree(master_list)
            )
            try:
                known[place] = Options(master_list, field)
            except Refusal:
                known[place] = None
        yield choice, known[place]


def _save(request: HttpRequest, choices: QuerySet[Choice]) -> None:
    """A changed choice gets a new id, so a page from before a colleague's change names none."""
    names = [*(name for name, text in request.POST.items() if text), *request.POST.getlist("remove")]
    ids = {int(named[1]) for name in names if (named := TOUCHED.fullmatch(name))}
    own = choices.filter(pk__in=ids)
    organizations = set(own.values_list("master_list__organization", flat=True))
    with choosing.locked(organizations):
        found = list(_with_options(own))
        changed = sum(_change(request, choice, options) for choice, options in found)
    if len(found) < len(ids):
        messages.warning(request, _("A colleague has changed some of these choices meanwhile. Theirs are kept."))
    if changed:
        messages.success(request, ngettext("Changed {n} choice.", "Changed {n} choices.", changed).format(n=changed))
        mend(request, waiting(Job.objects.filter(organization__in=organizations)))


def _change(request: HttpRequest, choice: Choice, options: Options | None) -> bool:
    # The object that `options` knows, so that it notices when this one ends.
    if not (own := next((each for each in options.choices if each.pk == choice.pk), None) if options else choice):
        return False
    if str(choice.pk) in request.POST.getlist("remove"):
        choosing.end(own, request.user, is_removed=True)
        return True
    if not options:
        return False
    pick = choosing.Pick.posted(request.POST.get(f"pick-{choice.pk}", "")) or choosing.Pick(choice.option)
    try:
        return choosing.change(
            options, own, pick, ALL if f"all-{choice.pk}" in request.POST else Sender.of(own), request.user
        )
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return False
