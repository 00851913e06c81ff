"""The job that writes a destination's next file. It queues behind the deliveries, and takes what is live by then."""

from collections.abc import Sequence
from typing import Any
from uuid import uuid4

from django.utils import timezone
from django.utils.translation import gettext_lazy

from imports.destinations import contents, file_names
from imports.destinations.asking import locked
from imports.destinations.models import Content, Destination, Push
from imports.destinations.receiver import Receiver
from imports.files import storage
from imports.jobs.attempt import Attempt
from imports.jobs.models import Job, Status
from imports.jobs.requests import JobRequest
from imports.pictures.keeping import opener
from transformations import InputFile, Plan
from transformations.catalogue.pushing import File
from transformations.messages.message import Message


class PushFile(JobRequest):
    kind = "push_file"
    label = gettext_lazy("File for a destination")
    is_short_lived = True
    has_page = False
    needs_files = False

    destination: int
    asked_as: str  # a failure says nothing about settings that were saved since

    def freeze(self, job: Job) -> None:
        """Nothing is frozen, so that all the deliveries before it go into one file."""

    def work(self, attempt: Attempt, files: Sequence[InputFile]) -> None:
        destination = Destination.objects.filter(pk=self.destination).first()
        push = destination.pushes.exclude(job=None).first() if destination else None
        if destination is None or (destination.content == Content.JOBS and push is None):
            attempt.finish(Status.DONE, {})
            return
        draft, rows = _written(attempt, destination, push)
        with locked(self.destination) as current:
            attempt.finish(Status.DONE, {})
            if current:
                current.store(receiver_json=draft.receiver.model_dump(), **_settled(current, destination))
                if rows is not None:
                    _hand_over(current, draft, rows, push)
                elif destination.is_urgent:
                    has_sent = current.last_number > 0
                    current.note(Message("push_needless") if has_sent else Message("push_needless.nothing_live"))
                current.run_soon()

    def clear_up(self, attempt: Attempt) -> None:
        if not Destination.objects.filter(pk=self.destination).exists():
            storage.delete_folder(Destination(pk=self.destination).folder)


def _written(attempt: Attempt, destination: Destination, push: Push | None) -> tuple[contents.Draft, int | None]:
    def progress(fraction: float) -> None:
        attempt.report_progress(Message("export.writing"), fraction)

    receiver, folder = Receiver(**destination.receiver_json), f"{destination.folder}/{attempt.id}"
    everything = destination.wants_everything or receiver.written_as != destination.written_as
    receiver.written_as = destination.written_as
    [output] = Plan.parse({"outputs": [destination.output]}).outputs
    with storage.workspace() as local:
        with (local / "file").open("w+b") as file:
            target = File(output, file, opener(destination.organization_id), progress)
            draft = contents.Draft(destination, receiver, everything, target, folder)
            write = contents.whole if destination.content == Content.WHOLE else contents.changes
            rows = contents.job_output(draft, push.job) if push and push.job else write(draft)
        if rows is not None:
            storage.move_in(local / "file", f"{folder}/file")
    return draft, rows


def _settled(current: Destination, began_with: Destination) -> dict[str, Any]:
    """What was asked for while the file was written is left for the next one."""
    done = {name: False for name in ("is_urgent", "wants_everything") if getattr(began_with, name)}
    later = None if current.changed_at == began_with.changed_at else current.changed_at
    return done | {"changed_from": later, "changed_at": later}


def _hand_over(destination: Destination, draft: contents.Draft, rows: int, push: Push | None) -> None:
    if push is None:
        for earlier in destination.pushes.all():
            destination.note(Message("push_replaced", name=earlier.name))
            earlier.delete()
        push = destination.add_push()
    name = file_names.named(draft.destination.name_pattern, push.number, draft.file.output.file_name)
    destination.pushes.filter(pk=push.pk).update(folder=draft.folder, name=name, rows=rows, key=uuid4())
    destination.store(written_at=timezone.now())
