"""Decides which files feed which lists, and submits the imports. It runs users' patterns, so only workers call it."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, cast

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q

from imports.deliveries.sftp.models import Delivery, ImportRequest, Outcome, Result, State
from imports.files.models import Upload
from imports.jobs.intake import submit_import
from imports.jobs.models import Job, Kind, Source, Status
from imports.masterdata.models import MasterDataList, Mode
from transformations.masterdata.patterns import matching_names
from transformations.messages.errors import Invalid, Refusal
from transformations.names import quote

recency = attrgetter("recency")


@dataclass(frozen=True)
class Verdict:
    result: Result
    note: str = ""
    job: Job | None = None


def patterns_of(master_list: MasterDataList) -> list[str]:
    return master_list.config.get("file_name_patterns") or []


def match_files(organization_id: int) -> None:
    """Deals with each due delivery and request exactly once, however many workers call this."""
    requests = list(ImportRequest.objects.filter(master_list__organization=organization_id, due_at__isnull=False))
    finished = Delivery.objects.filter(organization=organization_id, state=State.FINISHED)
    # A file that was replaced or deleted before a worker saw it has still been delivered.
    files = [file for file in finished.filter(Q(gone="") | Q(due_at__isnull=False)) if not file.is_temporary]
    due = sorted((file for file in files if file.due_at), key=recency)
    if not due and not requests:
        return
    # Patterns may be slow, so they all run before the transactions.
    feeds = {each.pk: Feed(each, files) for each in MasterDataList.objects.filter(organization=organization_id)}
    for delivery in due:
        with transaction.atomic():
            if _claim(delivery):
                for feed in feeds.values():
                    feed.take(delivery)
    for request in requests:
        with transaction.atomic():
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
            self.groups, self.problem = [], str(error)

    def take(self, delivery: Delivery) -> None:
        if self.problem:
            self._record([delivery], Verdict(Result.REFUSED, self.problem))
        elif any(delivery in group for group in self.groups):
            newest = self._newest(delivery)
            if delivery in newest:
                self._import(newest)
            else:
                self._record([delivery], Verdict(Result.OUTDATED))

    def take_newest(self, user: Any) -> Verdict:
        if not self.groups:
            return Verdict(Result.REFUSED, self.problem or "The list's configuration has no file name pattern.")
        verdict = self._import(self._newest(), user)
        others = [file for group in self.groups for file in group if not file.due_at]
        Outcome.objects.bulk_create(
            [Outcome(delivery=file, master_list=self.master_list, result=Result.OUTDATED) for file in others],
            ignore_conflicts=True,  # only files from before the list had this pattern have no outcome yet
        )
        return verdict

    def _newest(self, arriving: Delivery | None = None) -> list[Delivery | None]:
        """For each pattern. An upsert needs every delivery in turn, so there no file overtakes one that is due."""
        may_overtake = self.master_list.mode == Mode.REPLACE

        def counts(file: Delivery) -> bool:
            return file == arriving or (may_overtake if file.due_at else not file.gone)

        return [max(filter(counts, group), key=recency, default=None) for group in self.groups]

    def _import(self, newest: Sequence[Delivery | None], user: Any = None) -> Verdict:
        files = [file for file in newest if file]
        if lacking := [quote(pattern) for pattern, file in zip(self.patterns, newest, strict=True) if not file]:
            verdict = Verdict(Result.WAITING, f"No file in /export matches {' or '.join(lacking)}.")
        elif job := self._same_import(files):
            note = "The last import had the same content, and the configuration has not changed since."
            verdict = Verdict(Result.UNCHANGED, note, job)
        else:
            verdict = self._submit(files, user)
        self._record(files, verdict)
        return verdict

    def _same_import(self, files: Sequence[Delivery]) -> Job | None:
        """The list's last import, from whatever source, if doing it again could change nothing."""
        imports = self.master_list.jobs.filter(kind=Kind.LIST_IMPORT)
        last = imports.only("status", "fingerprint", "master_list").order_by("-pk").first()
        if not last or last.status in (Status.FAILED, Status.CANCELLED):
            return None
        uploads = list(last.inputs.values_list("upload", flat=True))
        digests = dict(Delivery.objects.filter(upload__in=uploads).values_list("upload", "sha256"))
        same_content = [digests.get(upload) for upload in uploads] == [file.sha256 for file in files]
        return last if same_content and last.fingerprint == self.master_list.fingerprint else None

    def _submit(self, files: Sequence[Delivery], user: Any) -> Verdict:
        for file in files:  # it may have been stored under a temporary name
            Upload.objects.filter(deliveries=file).update(name=file.name)
        uploads = [Upload.objects.get(pk=cast(int, file.upload_id)) for file in files]
        try:
            job = submit_import(self.master_list, uploads, source=Source.SFTP, created_by=user)
        except ValidationError as error:
            return Verdict(Result.REFUSED, " ".join(error.messages))
        return Verdict(Result.IMPORTED, job=job)

    def _record(self, files: Sequence[Delivery], verdict: Verdict) -> None:
        for file in files:
            outcome, is_new = Outcome.objects.get_or_create(
                delivery=file, master_list=self.master_list, defaults=vars(verdict)
            )
            if not is_new and (verdict.result == Result.IMPORTED or outcome.result != Result.IMPORTED):
                Outcome.objects.filter(pk=outcome.pk).update(**vars(verdict))


def _grouped(patterns: Sequence[str], files: Sequence[Delivery]) -> list[list[Delivery]]:
    """A file that matches several patterns of one list counts only for the narrowest."""
    names = list({file.name for file in files})
    matches = [matching_names(pattern, names) if names else [] for pattern in patterns]
    owners: dict[str, int] = {}
    for position in sorted(range(len(patterns)), key=lambda at: (len(matches[at]), "*" in patterns[at])):
        owners = dict.fromkeys(matches[position], position) | owners
    return [[file for file in files if owners.get(file.name) == position] for position in range(len(patterns))]
