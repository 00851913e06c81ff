"""Writes a Revision whenever a configuration is saved or deleted, by whatever way, in the same transaction."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

from django.db.models.signals import post_save, pre_delete
from django.http import HttpRequest, HttpResponse

from imports.configuration.history.documents import Documents, exact
from imports.configuration.models import Revision
from transformations.messages.message import Message

# A word in the name of the view that made the change, and what the history then says.
WAYS = {"wizard": Message("way.wizard"), "ready_made": Message("way.ready_made")}


@dataclass(frozen=True)
class Change:
    """One action of one person. However many rows it saves, it leaves one revision of each configuration."""

    who_and_how: Callable[[], tuple[Any, str]]
    id: str = field(default_factory=lambda: uuid4().hex)


_current: ContextVar[Change | None] = ContextVar("change", default=None)


@contextmanager
def _making(change: Change) -> Iterator[None]:
    token = _current.set(change)
    try:
        yield
    finally:
        _current.reset(token)


def changes_by(user: Any, way: str) -> Any:
    """A context for changes made outside a request, or in a way that has its own words."""
    return _making(Change(lambda: (user, way)))


def attribute_changes(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        # Asked late, since the API knows its user only inside the view.
        with _making(Change(lambda: (request.user, _way_of(request)))):
            return get_response(request)

    return middleware


def _way_of(request: HttpRequest) -> str:
    if request.path_info.startswith("/api/"):
        return "API"
    view = request.resolver_match.view_name if request.resolver_match else ""
    return next((way for word, way in WAYS.items() if word in view), "")


def track(documents: Documents) -> None:
    def saved(instance: Any, raw: bool, **kwargs: Any) -> None:
        if not raw:
            record(documents, instance.pk)

    def deleting(instance: Any, **kwargs: Any) -> None:
        record(documents, instance.pk, deleted=True)

    post_save.connect(saved, documents.model, weak=False, dispatch_uid="history")
    pre_delete.connect(deleting, documents.model, weak=False, dispatch_uid="history")


def record(documents: Documents, pk: int, *, deleted: bool = False, even_if_same: bool = False) -> None:
    row = documents.model.objects.get(pk=pk)  # the instance that was saved may hold fields that were not
    change = _current.get() or Change(lambda: (None, ""))
    content = documents.of(row)
    earlier = list(Revision.objects.filter(kind=documents.kind, object_id=pk)[:2])
    if earlier and earlier[0].change_id == change.id:
        earlier.pop(0).delete()
    if (
        earlier
        and not even_if_same
        and (earlier[0].deleted, exact(documents.completed(earlier[0].content))) == (deleted, exact(content))
    ):
        return
    user, way = change.who_and_how()
    Revision.objects.create(
        organization_id=row.organization_id,
        kind=documents.kind,
        object_id=pk,
        content=content,
        deleted=deleted,
        links={name: list(getattr(row, name).values_list("pk", flat=True)) for name in documents.links if deleted},
        author=user.get_username() if user else "",
        way=way,
        change_id=change.id,
    )
