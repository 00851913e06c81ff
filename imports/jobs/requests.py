"""What a job is asked to do. Each kind of job is one subclass, which its own app registers in its `kinds` module."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from django.db import transaction
from pydantic import BaseModel, ConfigDict

from imports.jobs.waking import MAIN_QUEUE
from transformations import Plan

if TYPE_CHECKING:
    from django.db.models import QuerySet
    from django_stubs_ext import StrOrPromise

    from imports.files.models import Upload
    from imports.jobs.attempt import Attempt
    from imports.jobs.models import Job
    from transformations import InputFile, Result
    from transformations.table.reference import References

# JSON as a user sent it. `freeze()` has the engine check it, which names each fault's path.
Unchecked = Any
Store = Callable[["Result"], dict[str, Any]]  # gives its report
Corrected = tuple[dict[str, Any], dict[str, Any]]  # the report, and the other changes to the job


class JobRequest(BaseModel):
    """It names saved rows by their ids, so that `freeze()` reads them as they are in the database."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    kind: ClassVar[str]
    label: ClassVar[StrOrPromise]
    queue: ClassVar[str] = MAIN_QUEUE
    # It shows its result on the page that started it, stays out of the list of jobs, and is deleted after a day.
    is_short_lived: ClassVar[bool] = False
    has_page: ClassVar[bool] = True
    needs_files: ClassVar[bool] = True  # its own, or those of its subject
    is_large: ClassVar[bool] = False  # it queues as large files do, whatever its own files
    is_correctable: ClassVar[bool] = False
    replaces_subjects_result: ClassVar[bool] = False

    def freeze(self, job: Job) -> None:
        """Gives a job that is not saved yet its `plan` and its target, or raises ValidationError."""
        raise NotImplementedError

    def work(self, attempt: Attempt, files: Sequence[InputFile]) -> None:
        """Runs in a worker. It usually begins with `attempt.convert(files)`, and ends with `attempt.finish()`."""
        raise NotImplementedError

    def again(self) -> Self:
        """What “Run again” asks for."""
        return self

    def locked(self) -> AbstractContextManager[Any]:
        """The transaction in which such a job is saved, accepted or cancelled."""
        return transaction.atomic()

    def unchanged_since(self, uploads: Sequence[Upload], is_attended: bool) -> Job | None:
        """The earlier job that makes a delivery of these files needless."""
        return None

    def later_deliveries(self, job: Job) -> QuerySet[Job]:
        """Those whose values would be overwritten if this job's files were run again now."""
        return type(job).objects.none()

    def must_wait(self, job: Job) -> bool:
        """Whether an earlier job has to end first, even though a worker is free."""
        return False

    def is_stale(self, job: Job) -> bool:
        """For a short-lived kind: whether what its result rests on has changed since."""
        return False

    def references(self, job: Job) -> AbstractContextManager[References]:
        """The lists that the job's steps read. A job about another reads the same."""
        return job.subject.request.references(job.subject) if job.subject else nullcontext({})

    def takes_corrections(self, job: Job) -> bool:
        return self.is_correctable

    @contextmanager
    def correcting(
        self, job: Job, replay: Attempt, files: Sequence[InputFile], plan: dict[str, Any], store: Store
    ) -> Iterator[Corrected]:
        """Runs the corrected plan and stores its result. The block is the transaction in which the job gets it."""
        report = store(replay.convert(files, plan=Plan.parse(plan)))
        with transaction.atomic():
            yield report, {}

    def publish_held(self, job: Job, user: Any) -> None:
        """For a kind that can hold its result: someone accepts it."""
        raise NotImplementedError

    def discard_held(self, job: Job) -> None:
        """For a kind that can hold its result: someone has cancelled it."""
        raise NotImplementedError

    def clear_up(self, attempt: Attempt) -> None:
        """Deletes what an ended attempt left outside its own folder."""


KINDS: dict[str, type[JobRequest]] = {}
Request = TypeVar("Request", bound=JobRequest)


def register(request: type[Request]) -> type[Request]:
    KINDS[request.kind] = request
    return request


def kinds_with(**traits: object) -> list[str]:
    """Their names, for a query."""
    return [name for name, kind in KINDS.items() if all(getattr(kind, key) == value for key, value in traits.items())]


def kind_choices() -> dict[str, StrOrPromise]:
    return {name: kind.label for name, kind in KINDS.items()}
