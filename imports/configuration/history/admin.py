"""History, restore, duplicate, export and import, for the admin class of a format, project or list."""

import json
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.formats import date_format
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.timezone import localtime
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from imports.accounts.access import scoped
from imports.configuration.history.conflicts import ConflictAdmin
from imports.configuration.history.differences import differences
from imports.configuration.history.documents import Document
from imports.configuration.history.forms import CopyForm
from imports.configuration.history.recording import changes_by
from imports.configuration.history.renames import with_current_names
from imports.configuration.history.restoring import is_back, link_again, with_step_back
from imports.configuration.models import Revision
from transformations.messages.message import Message

REVISIONS_A_PAGE = 20


class HistoryAdmin(ConflictAdmin):
    def get_urls(self) -> list[URLPattern]:
        routes: dict[str, tuple[str, Any]] = {
            "all_history": ("history/", self.all_history_view),
            "revert": ("history/<int:revision_id>/restore/", require_POST(self.restore_view)),
            "import": ("import/", self.copy_view),
            "duplicate": ("<int:pk>/duplicate/", self.copy_view),
            "export_json": ("<int:pk>/export-json/", self.export_view),
        }
        prefix = f"{self.opts.app_label}_{self.opts.model_name}"
        return [
            *(
                path(route, self.admin_site.admin_view(view), name=f"{prefix}_{name}")
                for name, (route, view) in routes.items()
            ),
            *super().get_urls(),
        ]

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        row = self.get_or_404(request, object_id)
        title = _("History of {name}").format(name=row)
        return self._history(request, title, self._revisions(request).filter(object_id=row.pk), row)

    def all_history_view(self, request: HttpRequest) -> HttpResponse:
        revisions = self._revisions(request)
        if "deleted" in request.GET:
            revisions = revisions.filter(deleted=True).exclude(Exists(_later()))
        title = _("History of all {kinds}").format(kinds=self.opts.verbose_name_plural)
        return self._history(request, title, revisions, None)

    def _revisions(self, request: HttpRequest) -> QuerySet[Revision]:
        return scoped(Revision.objects.filter(kind=self.documents.kind), request.user, self.view_ability)

    def _history(self, request: HttpRequest, title: str, revisions: QuerySet[Any], row: Any) -> HttpResponse:
        revisions = (
            revisions.defer("links")
            .select_related("organization")
            .annotate(
                previous_id=Subquery(_of_same_object().filter(pk__lt=OuterRef("pk")).values("pk")[:1]),
                is_past=Exists(_later()),
                still_exists=Exists(self.model.objects.filter(pk=OuterRef("object_id"))),
            )
        )
        page = Paginator(revisions, REVISIONS_A_PAGE).get_page(request.GET.get("page"))
        earlier = Revision.objects.defer("links").in_bulk([revision.previous_id for revision in page])
        for revision in page:
            revision.previous = previous = earlier.get(revision.previous_id)
            before, after = (self.documents.completed(each.content) for each in (previous or revision, revision))
            revision.differences = list(differences(before, after))
            removed = [found.removed_step for found in revision.differences if found.removed_step is not None]
            revision.steps_back = [position for position in removed if previous and is_back(previous, position)]
            revision.may_restore = self.allows(request, self.change_ability, revision)
        context = self.page_context(request, title, page=page, row=row, only_deleted="deleted" in request.GET)
        return TemplateResponse(request, "admin/history/history.html", context)

    def restore_view(self, request: HttpRequest, revision_id: int) -> HttpResponse:
        """Brings back the whole revision, or with `step` only that step of it."""
        revision = get_object_or_404(self._revisions(request), pk=revision_id)
        if not self.allows(request, self.change_ability, revision):
            raise PermissionDenied
        step = request.POST.get("step")
        if step and step not in map(str, range(len(revision.content.get("steps", [])))):
            raise Http404
        try:
            self._restore(request, revision, int(step) if step else None)
        except ValidationError as error:
            self.message_user(request, " ".join([_("Nothing was restored."), *error.messages]), messages.ERROR)
            if not self.model.objects.filter(pk=revision.object_id).exists():
                return redirect(self._url("all_history"))
        return redirect(self._url("history", revision.object_id))

    @transaction.atomic
    def _restore(self, request: HttpRequest, revision: Revision, position: int | None) -> None:
        existing = self.documents.locked(revision.object_id)
        row = existing or self.model(pk=revision.object_id, organization_id=revision.organization_id)
        time = date_format(localtime(revision.created_at), "DATETIME_FORMAT")
        if position is None:
            self._save(request, row, with_current_names(revision), Message("way.restored", time=time))
        elif existing:
            document = with_step_back(self.documents.of(row), revision, position)
            self._save(request, row, document, Message("way.restored_step", step=position + 1, time=time))
        else:
            raise Http404
        if not existing:
            link_again(row, revision)

    def export_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        row = self.get_or_404(request, pk)
        text = json.dumps(self.documents.of(row), indent=2, ensure_ascii=False) + "\n"
        name = f"{slugify(row.name, allow_unicode=True)[:100] or self.documents.kind}.json"
        headers = {"Content-Disposition": content_disposition_header(True, name) or "attachment"}
        return HttpResponse(text.encode(errors="backslashreplace"), "application/json", headers=headers)

    def copy_view(self, request: HttpRequest, pk: int | None = None) -> HttpResponse:
        """Duplicates the row, or without one imports a file. Either way the result is new: nothing is overwritten."""
        original = None if pk is None else self.get_or_404(request, pk)
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = CopyForm(
            *((request.POST, request.FILES) if request.method == "POST" else ()),
            organization=self.formfield_for_dbfield(self.opts.get_field("organization"), request),
            original=self.documents.of(original) if original else None,
            initial={"organization": original.organization_id} if original else None,
        )
        if form.is_valid():
            row = self.model(organization=form.cleaned_data["organization"])
            try:
                self._save(
                    request, row, form.document(), Message("way.duplicated") if original else Message("way.imported")
                )
            except ValidationError as error:
                form.add_error(None, error)
            else:
                return redirect(self._url("change", row.pk))
        title = _("Duplicate {name}") if original else _("Import {kind} from JSON")
        title = title.format(name=original, kind=self.opts.verbose_name)
        return TemplateResponse(request, "admin/history/copy.html", self.page_context(request, title, form=form))

    def _save(self, request: HttpRequest, row: Any, document: Document, way: str) -> None:
        with changes_by(request.user, way):
            remarks = self.documents.save(row, document)
        self.message_user(request, _("“{name}”: {change}.").format(name=row, change=way), messages.SUCCESS)
        for remark in remarks:
            self.message_user(request, remark, messages.WARNING)

    def _url(self, name: str, *arguments: Any) -> str:
        return reverse(f"admin:{self.opts.app_label}_{self.opts.model_name}_{name}", args=arguments)


def _of_same_object() -> QuerySet[Revision]:
    return Revision.objects.filter(kind=OuterRef("kind"), object_id=OuterRef("object_id"))


def _later() -> QuerySet[Revision]:
    return _of_same_object().filter(pk__gt=OuterRef("pk"))
