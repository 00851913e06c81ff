"""A destination's next step. Its file is written by a job and sent from here, and never both at once."""

from contextlib import suppress
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.utils import timezone

from imports.destinations import transports
from imports.destinations.asking import locked
from imports.destinations.models import Content, Destination, Push
from imports.destinations.receiver import Receiver
from imports.destinations.writing import PushFile
from imports.files import storage
from imports.jobs.intake import submit
from imports.jobs.models import Blame, Job, Status
from imports.remotes.errors import Postponed, RemoteError
from transformations.messages.message import Message, verbatim

LOOK_AGAIN = timedelta(seconds=5)  # a job that succeeds does not wait for that


def advance(destination: Destination) -> None:
    """Only a confirmed file, or having nothing to send, counts as a success and mends a broken destination."""
    if destination.is_paused:
        raise Postponed(None)
    if writer := destination.writer:
        _collect(destination, writer)
    with locked(destination.pk) as current:
        if current is None:
            return
        push = current.pushes.first()
        if must_write := _must_write(current, push):
            request = PushFile(destination=current.pk, asked_as=current.written_as)
            try:
                current.store(writer=submit(request, [], current.organization))
            except ValidationError:  # its organization is just being deleted
                raise Postponed(timezone.now() + LOOK_AGAIN) from None
    if must_write:
        raise Postponed(timezone.now() + LOOK_AGAIN)
    if push:
        _send(current, push)
    elif current.ready_at:
        raise Postponed(current.ready_at)


def _collect(destination: Destination, writer: Job) -> None:
    if not writer.is_finished:
        raise Postponed(timezone.now() + LOOK_AGAIN)
    destination.stored().update(writer=None)
    _delete_unused_files(destination.pk)
    if writer.status != Status.DONE and writer.request_as(PushFile).asked_as == destination.written_as:
        why = (
            Message("push_not_written", reason=verbatim(writer.error))
            if writer.error
            else Message("push_not_written.cancelled")
        )
        raise RemoteError(why, is_lasting=writer.fault == Blame.FILE)


def _must_write(destination: Destination, push: Push | None) -> bool:
    is_outdated = Receiver(**destination.receiver_json).written_as != destination.written_as
    if destination.content == Content.JOBS:
        return push is not None and (is_outdated or not push.folder)
    is_ready = destination.ready_at is not None and destination.ready_at <= timezone.now()
    # Changes go out as they were written. A whole file that did not get through gives way to a newer one.
    is_free = push is None or (push.was_tried and destination.content == Content.WHOLE)
    return is_outdated or destination.wants_everything or (is_ready and is_free)


def _send(destination: Destination, push: Push) -> None:
    destination.pushes.filter(pk=push.pk).update(was_tried=True)
    with default_storage.open(f"{push.folder}/file") as file:
        transports.send(destination, push, file)
    with locked(destination.pk) as current:
        if current:
            receiver = Receiver(**current.receiver_json)
            receiver.stocks = receiver.stocks[-1:]
            current.store(receiver_json=receiver.model_dump(), sent_at=timezone.now())
            current.note(Message("push_sent", name=push.name, rows=push.rows))
            push.delete()
    _delete_unused_files(destination.pk)


def _delete_unused_files(pk: int) -> None:
    if destination := Destination.objects.filter(pk=pk).first():
        used = {*Receiver(**destination.receiver_json).copies().values(), *(p.folder for p in destination.pushes.all())}
        with suppress(OSError):  # the next file's turn does it
            for name in default_storage.listdir(destination.folder)[0]:
                if (folder := f"{destination.folder}/{name}") not in used:
                    storage.delete_folder(folder)
