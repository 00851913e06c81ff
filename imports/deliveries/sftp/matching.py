"""Decides which files feed which lists, and submits the imports. It runs users' patterns, so only workers call it."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, cast

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q

from imports.deliveries.earlier import patterns_of
from imports.deliveries.receiving import receive
from imports.deliveries.sftp.models import Delivery, Fate, ImportRequest, Outcome, State
from imports.files.models import Upload
from imports.jobs.models import Channel, Job, Publication
from imports.masterdata import publishing
from imports.masterdata.list_imports import ListImport
from imports.masterdata.models import MasterDataList, Mode
from transformations.masterdata.patterns import date_in, matching_names
from transformations.messages.errors import Invalid, Refusal
from transformations.messages.message import Message

recency = attrgetter("recency")


@dataclass(frozen=True)
class Verdict:
    result: Fate
    note: str = ""
    job: Job | None = None


def match_files(organization_id: int) -> None:
    """Deals with each due delivery and request exactly once, however many workers call this."""
    requests = list(ImportRequest.objects.filter(master_list__organization=organization_id, due_at__isnull=False))
    finished = Delivery.objects.filter(organization=organization_id, supplier=None, state=State.FINISHED)
    # A file that was replaced or deleted before a worker saw it has still been delivered.
    files = [file for file in finished.filter(Q(gone="") | Q(due_at__isnull=False)) if not file.is_temporary]
    due = sorted((file for file in files if file.due_at), key=recency)
    if not due and not requests:
        return
    # Patterns may be slow, so they all run before the transactions.
    feeds = {each.pk: Feed(each, files) for each in MasterDataList.objects.filter(organization=organization_id)}
    with transaction.atomic():  # one for all, since each list takes them in its own order
        claimed = [delivery for delivery in due if _claim(delivery)]
        for feed in feeds.values():
            feed.take_all(claimed)
    for request in requests:
        with publishing.locked(request.master_list_id):
            if _claim(request) and request.master_list_id in feeds:
                verdict = feeds[request.master_list_id].take_newest(request.created_by)
                ImportRequest.objects.filter(pk=request.pk).update(**vars(verdict))


def _claim(row: Delivery | ImportRequest) -> bool:
    row.due_at = None
    return bool(type(row).objects.filter(pk=row.pk, due_at__isnull=False).update(due_at=None))


class Feed:
    """One list, and the files that match each of its patterns."""

    def __init__(self, master_list: MasterDataList, files: Sequence[Delivery]) -> None:
        self.master_list, self.patterns, self.problem = master_list, patterns_of(master_list), ""
        try:
            self.groups = _grouped(self.patterns, files)
        except (Invalid, Refusal) as error:
            self.groups, self.problem = [], error.message
        self.dates = {
            file: date_in(pattern, file.name) or ()
            for pattern, group in zip(self.patterns, self.groups, strict=False)
            for file in group
        }
        self.waiting: set[Delivery] = set()

    def take_all(self, deliveries: Sequence[Delivery]) -> None:
        self.waiting = {file for file in deliveries if self.problem or file in self.dates}
        if not self.waiting:
            return
        with publishing.locked(self.master_list.pk) as still_there:
            if still_there and self.problem:
                self._record(deliveries, Verdict(Fate.REFUSED, self.problem))
            elif still_there:
                for delivery in sorted(self.waiting, key=self._age):
                    self.waiting.remove(delivery)
                    self._take(delivery)

    def _take(self, delivery: Delivery) -> None:
        """A late file is imported too, so that it is held where a person sees it; see late_files.py."""
        group = next(group for group in self.groups if delivery in group)
        newer = [file for file in group if self._age(file) > self._age(delivery)]
        taken = [file for file in newer if file not in self.waiting and not file.gone]
        is_overtaken = not self.waiting.isdisjoint(newer) or any(file.recency > delivery.recency for file in taken)
        if (is_overtaken and self.master_list.mode == Mode.REPLACE) or (taken and self._was_dealt_with(delivery)):
            self._record([delivery], Verdict(Fate.OUTDATED))
        else:
            self._import(self._newest(delivery))

    def _was_dealt_with(self, delivery: Delivery) -> bool:
        """Some senders rename their old files, or repeat their whole archive every night."""
        seen = Outcome.objects.filter(master_list=self.master_list, delivery__upload=delivery.upload_id)
        return seen.filter(Q(result=Fate.OUTDATED) | Q(job__publication=Publication.PUBLISHED)).exists()

    def _age(self, file: Delivery) -> tuple[Any, ...]:
        return self.dates[file], file.recency

    def take_newest(self, user: Any) -> Verdict:
        if not self.groups:
            return Verdict(Fate.REFUSED, self.problem or Message("no_name_pattern"))
        verdict = self._import(self._newest(), user)
        others = [file for group in self.groups for file in group if not file.due_at]
        Outcome.objects.bulk_create(
            [Outcome(delivery=file, master_list=self.master_list, result=Fate.OUTDATED) for file in others],
            ignore_conflicts=True,  # only files from before the list had this pattern have no outcome yet
        )
        return verdict

    def _newest(self, arriving: Delivery | None = None) -> list[Delivery | None]:
        """For each pattern. An upsert needs every delivery in order, so there no file overtakes one that is due."""
        may_overtake = self.master_list.mode == Mode.REPLACE

        def counts(file: Delivery) -> bool:
            return may_overtake if file in self.waiting else not file.gone

        return [
            arriving if arriving in group else max(filter(counts, group), key=self._age, default=None)
            for group in self.groups
        ]

    def _import(self, newest: Sequence[Delivery | None], user: Any = None) -> Verdict:
        files = [file for file in newest if file]
        if lacking := [pattern for pattern, file in zip(self.patterns, newest, strict=True) if not file]:
            verdict = Verdict(Fate.WAITING, Message("delivery_incomplete", patterns=lacking))
        else:
            verdict = self._receive(files, user)
        self._record(files, verdict)
        return verdict

    def _receive(self, files: Sequence[Delivery], user: Any) -> Verdict:
        for file in files:  # it may have been stored under a temporary name
            Upload.objects.filter(deliveries=file).update(name=file.name)
        uploads = [Upload.objects.get(pk=cast(int, file.upload_id)) for file in files]
        asked = ListImport(master_list=self.master_list.pk)
        try:
            job, is_unchanged = receive(asked, uploads, self.master_list.organization, user, Channel.SFTP)
        except ValidationError as error:
            return Verdict(Fate.REFUSED, " ".join(error.messages))
        if is_unchanged:
            return Verdict(Fate.UNCHANGED, Message("delivery_unchanged"), job)
        return Verdict(Fate.IMPORTED, job=job)

    def _record(self, files: Sequence[Delivery], verdict: Verdict) -> None:
        for file in files:
            outcome, is_new = Outcome.objects.get_or_create(
                delivery=file, master_list=self.master_list, defaults=vars(verdict)
            )
            if not is_new and (verdict.result == Fate.IMPORTED or outcome.result != Fate.IMPORTED):
                Outcome.objects.filter(pk=outcome.pk).update(**vars(verdict))


def _grouped(patterns: Sequence[str], files: Sequence[Delivery]) -> list[list[Delivery]]:
    """A file that matches several patterns of one list counts only for the narrowest."""
    names = list({file.name for file in files})
    matches = [matching_names(pattern, names) if names else [] for pattern in patterns]
    owners: dict[str, int] = {}
    for position in sorted(range(len(patterns)), key=lambda at: (len(matches[at]), "*" in patterns[at])):
        owners = dict.fromkeys(matches[position], position) | owners
    return [[file for file in files if owners.get(file.name) == position] for position in range(len(patterns))]
