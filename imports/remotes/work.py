"""Rows with work to do on another server, and their logs."""

from datetime import datetime, timedelta
from typing import Any, Self

from django.apps import apps
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from imports.columns import MessageField
from imports.jobs.waking import REMOTE_QUEUE, Due, WakeUp
from imports.remotes import claims
from imports.remotes.errors import RemoteError
from transformations.messages.message import Message, identity

WORK = "remotes.work"
KEPT_ENTRIES = 200


class RemoteWork(Due):
    """`run_at` says when the work is to be done. `due_at` only says when to wake a worker, who may come too often."""

    run_at = models.DateTimeField(null=True, editable=False, db_index=True)
    failures = models.PositiveIntegerField(default=0, editable=False)  # in a row
    error = MessageField(blank=True, editable=False)
    broken_since = models.DateTimeField(null=True, editable=False)

    retry_seconds: tuple[float, ...] = (60, 300, 900, 3600)  # the last is repeated
    failures_until_broken: int | None = 3  # a lasting error needs only one; None is never announced
    workers_fields: tuple[str, ...] = ("due_at", "run_at", "failures", "error", "broken_since")

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        """A form's copy of the row must not undo what a worker has written since."""
        if not self._state.adding and kwargs.get("update_fields") is None:
            names = {field.name for field in self._meta.concrete_fields if not field.primary_key}
            kwargs["update_fields"] = names - set(self.workers_fields)
        super().save(*args, **kwargs)

    def work(self) -> None:
        """Raises RemoteError to fail. It runs outside a transaction, never twice at once, and again after a kill."""
        raise NotImplementedError

    def next_run(self) -> datetime | None:
        """After a success."""
        return None

    def retry_at(self, error: RemoteError) -> datetime | None:
        """After a failure, which `failures` already counts. None gives up."""
        pauses = self.retry_seconds
        pause = pauses[-1] if error.is_lasting else pauses[min(self.failures, len(pauses)) - 1]
        return timezone.now() + timedelta(seconds=pause)

    @property
    def concerned_supplier_id(self) -> int | None:
        return getattr(self, "supplier_id", None)

    def page_url(self) -> str:
        return reverse(f"admin:{self._meta.app_label}_{self._meta.model_name}_change", args=[self.pk])

    @property
    def is_busy(self) -> bool:
        """Whether it is being worked on, or is about to be."""
        is_due = self.run_at is not None and self.run_at <= timezone.now()
        return is_due or claims.living().filter(model=self._meta.label, row=self.pk).exists()

    def run_soon(self) -> None:
        """Call it in the transaction that makes the work. A row that is being worked on runs once more."""
        self.plan(timezone.now())
        self.wake()

    def plan(self, when: datetime | None) -> None:
        self.run_at = self.due_at = when
        self.stored().update(run_at=when, due_at=when)

    def note(self, message: str, is_failure: bool = False, **fields: Any) -> None:
        if (log := getattr(self, "log", None)) is not None:
            log.create(message=message, is_failure=is_failure, **fields)
            log.filter(pk__in=list(log.order_by("-pk").values_list("pk", flat=True)[KEPT_ENTRIES:])).delete()

    def note_routine(self, message: Message) -> None:
        """One line says enough about a quiet night, and leaves the log's room to what matters."""
        latest = self.log.first()  # type: ignore[attr-defined]
        if latest and identity(latest.message) == identity(message):
            latest.delete()
        self.note(message)

    def stored(self) -> models.QuerySet[Self]:
        return type(self)._default_manager.filter(pk=self.pk)

    def wake_up(self) -> WakeUp:
        return WakeUp(WORK, f"{self._meta.label}:{self.pk}", REMOTE_QUEUE)


def kinds_of_work() -> list[type[RemoteWork]]:
    return [model for model in apps.get_models() if issubclass(model, RemoteWork)]


class LogEntry(models.Model):
    """A subclass adds the foreign key to its RemoteWork, with the related name "log"."""

    at = models.DateTimeField(_("time"), default=timezone.now)
    message = MessageField(_("what happened"))
    is_failure = models.BooleanField(default=False)

    class Meta:
        abstract = True
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.message
