"""Keeps an older page from undoing what was saved since it was opened. Its form includes history/conflict.html."""

from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from imports.accounts.access import scoped
from imports.accounts.scoped_admin import ScopedAdmin
from imports.configuration.history.differences import Difference, differences
from imports.configuration.history.documents import Document, Documents, exact
from imports.configuration.history.merging import Overlap, merged
from imports.configuration.models import Revision

OPENED = "_opened"  # the version that the page shows: its revision, and the digest of its document
KEEP = "_keep"  # "mine" or "both", and the digest of the document that this was decided against


@dataclass
class Conflict(Exception):
    opened: Document | None  # unknown if the history lacks that version
    theirs: Document
    later: list[Revision]
    mine: Document = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    @property
    def digest(self) -> str:
        return _digest(self.theirs)

    def both(self) -> Document | None:
        if self.opened is not None and not self.problems:
            with suppress(Overlap):
                return dict(merged(self.opened, self.theirs, self.mine))
        return None

    def their_changes(self) -> list[Difference]:
        return list(differences(self.opened or self.theirs, self.theirs))

    def my_changes(self) -> list[Difference]:
        return list(differences(self.opened or self.theirs, self.mine))


class ConflictAdmin(ScopedAdmin):
    documents: Documents

    def changeform_view(
        self, request: Any, object_id: str | None = None, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        def respond(**context: Any) -> HttpResponse:
            view = super(ConflictAdmin, self).changeform_view
            return view(request, object_id, form_url, {**(extra_context or {}), **context})

        row = self.get_object(request, object_id) if object_id else None
        if row is None and object_id and OPENED in request.POST and (page := self._deleted_page(request, object_id)):
            return page
        if row is None or not self.has_change_permission(request, row):
            return respond()
        if not (opened := request.POST.get(OPENED)):
            # Read before the form is, so that a change in between is a conflict too.
            latest = self._versions(row).values_list("pk", flat=True).first()
            return respond(opened=f"{latest}:{_digest(self.documents.of(row))}")
        try:
            with transaction.atomic():
                request.conflict = self._conflict(self.documents.locked(row.pk), opened)
                response = respond(opened=opened)
        except Conflict as conflict:
            request.saves_nothing = True
            return respond(opened=opened, conflict=conflict)
        return redirect(request.path) if KEEP in request.POST and response.status_code == 302 else response

    def _deleted_page(self, request: HttpRequest, object_id: str) -> HttpResponse | None:
        deletions = Revision.objects.filter(kind=self.documents.kind, object_id=_number(object_id), deleted=True)
        if (deletion := scoped(deletions, request.user, self.change_ability).first()) is None:
            return None
        typed = [entry for entry in request.POST.lists() if entry[0] != "csrfmiddlewaretoken"]
        context = self.page_context(request, deletion.content["name"], deletion=deletion, typed=typed)
        return TemplateResponse(request, "admin/history/deleted_meanwhile.html", context)

    def _conflict(self, row: Any, opened: str) -> Conflict | None:
        number, _, digest = opened.partition(":")
        if row is None or _digest(theirs := self.documents.of(row)) == digest:
            return None
        pk = _number(number)
        shown = self._versions(row).filter(pk=pk).first()
        later = self._versions(row).filter(pk__gt=pk).defer("content")[:5]
        return Conflict(self.documents.completed(shown.content) if shown else None, theirs, list(later))

    def log_change(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        """Django calls this once all of the page is saved, which tells what the page holds. Raising takes it back."""
        if conflict := getattr(request, "conflict", None):
            self._settle(request, self.documents.locked(obj.pk), conflict)
        return super().log_change(request, obj, message)

    def _settle(self, request: HttpRequest, row: Any, conflict: Conflict) -> None:
        conflict.mine = self.documents.of(row)
        choice = request.POST.get(KEEP)
        if choice == f"mine:{conflict.digest}" or exact(conflict.mine) == exact(conflict.theirs):
            return
        if choice != f"both:{conflict.digest}" or (both := conflict.both()) is None:
            raise conflict
        try:
            remarks = self.documents.save(row, both)
        except ValidationError as error:
            conflict.problems = error.messages
            raise conflict from None
        for remark in remarks:
            self.message_user(request, remark, messages.WARNING)

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change, **kwargs)
        if getattr(request, "saves_nothing", False):
            form.is_valid = lambda form: False  # the class is made anew for each request
        return form

    def _versions(self, row: Any) -> QuerySet[Revision]:
        return Revision.objects.filter(kind=self.documents.kind, object_id=row.pk)


def _number(text: str) -> int:
    return int(text[:18]) if text.isdecimal() else 0


def _digest(document: Document) -> str:
    return sha256(exact(document).encode()).hexdigest()[:32]
