"""What deliveries and recomputations share: they take turns, and then publish, are held, or wait for their day."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, ClassVar, Self

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils.translation import gettext as _

from imports.configuration.ownership import check_same_organization
from imports.files import storage
from imports.jobs.actions import closed_by
from imports.jobs.attempt import Attempt
from imports.jobs.models import UNFINISHED, UNSETTLED, Job, Publication, Status
from imports.jobs.requests import kinds_with
from imports.jobs.transitions import transition
from imports.masterdata import holding
from imports.masterdata.publishing import delete_draft, discard
from imports.masterdata.references import ReadsLists
from imports.suppliers import publishing, runs, scheduling
from imports.suppliers.approving import publish_approved
from imports.suppliers.models import Supplier
from imports.suppliers.reports import store_report
from imports.suppliers.versions import SupplierVersion, version_of
from transformations import InputFile
from transformations.catalogue.delivering import NextVersion
from transformations.catalogue.version import ArticleVersion
from transformations.messages.message import Message

# Channels add theirs. Each says why a person should see these files before they are published, or gives "".
DOUBTS_ABOUT_DELIVERIES: list[Callable[[Job, Supplier, Sequence[InputFile]], str]] = []


class ArticlesRequest(ReadsLists):
    cause: ClassVar[str]

    supplier: int
    hold_percent: int = 0  # frozen on submission, beside the plan

    def make(self, attempt: Attempt, files: Sequence[InputFile], before: ArticleVersion) -> NextVersion:
        raise NotImplementedError

    def freeze_supplier(self, job: Job) -> Supplier:
        if (supplier := Supplier.objects.filter(pk=self.supplier).first()) is None:
            raise ValidationError(publishing.SUPPLIER_DELETED.translated(_))
        check_same_organization(job.organization_id, "supplier", supplier)
        job.supplier, job.project, job.target_name = supplier, supplier.project, supplier.name
        job.request_json["hold_percent"] = supplier.hold_percent
        return supplier

    def again(self) -> Self:
        return super().again().model_copy(update={"hold_percent": 0})

    def locked(self) -> AbstractContextManager[Supplier | None]:
        return publishing.locked(self.supplier)

    def must_wait(self, job: Job) -> bool:
        """A later job may be running already, if this one comes back for an approval or on its day."""
        line = Job.objects.filter(supplier=self.supplier, kind__in=kinds_with(is_short_lived=False))
        return line.filter(Q(pk__lt=job.pk, status__in=UNFINISHED) | Q(status=Status.RUNNING)).exists()

    def work(self, attempt: Attempt, files: Sequence[InputFile]) -> None:
        """The work is slow, so it happens outside the lock, and again if another version went live meanwhile."""
        job = attempt.job
        if job.publication == Publication.PUBLISHED:
            publish_approved(attempt)
            return
        doubts = (find(job, job.supplier, files) for find in DOUBTS_ABOUT_DELIVERIES if files and job.supplier)
        doubt = next(filter(None, doubts), "")
        while True:
            base = publishing.live_of(job)
            made = self.make(attempt, files, before := publishing.articles_in(base))
            fields = runs.lineage(job, made, base, self.cause) | {"previous": base}
            report = attempt.store(made.result)
            attempt.report_progress(Message("progress.comparing"), 0.9)
            store_report(attempt, job, made.version, before)
            with (
                publishing.drafted(job, made, before, self.hold_percent, attempt.id, **fields) as version,
                self.locked() as supplier,
            ):
                if supplier and supplier.live_id == version.previous_id:
                    version.held_because = doubt or version.held_because
                    self._end(attempt, report | {"articles": publishing.counts_of(version, made)}, supplier, version)
                    return
            storage.delete_folder(attempt.folder)  # a stored file is never overwritten

    def publish_held(self, job: Job, user: Any) -> None:
        """Guards still hold their changes. If another version has gone live since, the job runs again."""
        holding.check_may_publish(job, user)
        if (version := version_of(job)) is None:
            raise ValidationError(publishing.SUPPLIER_DELETED.translated(_))
        if version.previous_id != version.supplier.live_id:
            holding.run_anew(job, **closed_by(user))
            return
        self._publish(job, version.supplier, version, job.report)
        status = Status.REVIEW if job.changes_waiting else Status.DONE
        transition(job, status, publication=Publication.PUBLISHED, **closed_by(user))

    def discard_held(self, job: Job) -> None:
        discard(job.article_versions.all())

    def clear_up(self, attempt: Attempt) -> None:
        delete_draft(Supplier(pk=self.supplier), attempt.id)  # the supplier may be gone by now

    def _end(self, attempt: Attempt, report: dict[str, Any], supplier: Supplier, version: SupplierVersion) -> None:
        """One transaction with the job's last update, so that only the attempt that holds the job publishes."""
        job = attempt.job
        if self.is_short_lived:
            version.save()
            attempt.finish(Status.DONE, report)
        elif scheduling.is_early(job):
            version.save()
            scheduling.make_appointment(job)
            attempt.finish(Status.REVIEW, report, publication=Publication.SCHEDULED)
        elif version.held_because and job.closed_at is None:
            version.save()
            attempt.finish(Status.REVIEW, report, publication=Publication.HELD)
        else:
            self._publish(job, supplier, version, report)
            attempt.finish(job.status_with(report["rows"]["rejected"]), report, publication=Publication.PUBLISHED)

    def _publish(self, job: Job, supplier: Supplier, version: SupplierVersion, report: dict[str, Any]) -> None:
        publishing.publish(supplier, version, job)
        others = supplier.jobs.filter(kind=job.kind).exclude(pk=job.pk)
        earlier = others.exclude(pk__in=self.later_deliveries(job).values("pk"))
        if first := job.request_json.get("first_job"):  # it runs again, and is no newer for that
            earlier = earlier.filter(pk__lte=first)
        # An hourly stock file must not cancel a held price list before anyone has seen it.
        holding.supersede(earlier.filter(rows_read=0) if report["articles"]["leaves_prices"] else earlier)
        if not report["articles"]["is_update"]:  # a stock file does not make up for a price list that failed
            only_rejected = Q(status=Status.REVIEW, publication=Publication.PUBLISHED, changes_waiting=0)
            earlier.filter(UNSETTLED | only_rejected).update(is_settled=True)
