"""A supplier's deliveries: how their plan is made, and when one is needless or a step back."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import date
from typing import Annotated, Any, Self

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import PlainSerializer

from imports.accounts.access import Ability, may
from imports.files.models import Upload
from imports.files.uploads import have_same_content
from imports.jobs.attempt import Attempt
from imports.jobs.models import Job, Publication, Status
from imports.jobs.requests import Corrected, Store
from imports.masterdata.references import live_versions, opened
from imports.projects.plans import FormatChoice
from imports.projects.runs import finding_way_to_read
from imports.suppliers import corrections, runs
from imports.suppliers.article_jobs import ArticlesRequest
from imports.suppliers.models import Supplier
from imports.suppliers.onboarding.renames import looking_for_renames
from imports.suppliers.plans import plan_for
from imports.suppliers.templates import plan_for_template
from imports.suppliers.versions import SupplierVersion, base_of
from transformations import InputFile
from transformations.catalogue.delivering import NextVersion
from transformations.catalogue.version import ArticleVersion
from transformations.options.answers import GivenAnswer
from transformations.table.reference import References


class SupplierDelivery(ArticlesRequest):
    kind = "delivery"
    label = gettext_lazy("Supplier's delivery")
    is_correctable = True
    cause = SupplierVersion.Cause.DELIVERY

    input_format: FormatChoice = "automatic"  # or one of those that would be tried
    template_sheet: str | None = None  # the file is the supplier's template, with the articles on this sheet
    answers: list[GivenAnswer] = []
    goes_live_on: Annotated[date, PlainSerializer(date.isoformat)] | None = None
    # For a file that runs again once its unknown values are chosen: its first job, and the updates that came since.
    first_job: int | None = None
    newer_updates: list[int] = []

    def freeze(self, job: Job) -> None:
        supplier = self.freeze_supplier(job)
        if self.goes_live_on and self.goes_live_on < timezone.localdate():
            raise ValidationError({"goes_live_on": _("This day has passed. Leave it out to publish at once.")})
        is_rollback = job.retry_of is not None and self._is_outdated(job.retry_of, supplier)
        if is_rollback and not may(job.created_by, Ability.CONFIGURE, job.organization_id):
            raise PermissionDenied(
                _("The articles have moved on since this delivery. Only a manager, IT or an admin may go back to it.")
            )
        job.plan, job.goes_live_on = self._plan(supplier, self.answers), self._later_day
        self.freeze_lists(job)

    def again(self) -> Self:
        return super().again().model_copy(update={"goes_live_on": self._later_day})

    def unchanged_since(self, uploads: Sequence[Upload], is_attended: bool) -> Job | None:
        """The last delivery, if it had the same bytes and settings. Only someone who means to may undo a rollback."""
        day = self._later_day
        same_day = Q(goes_live_on=day) if day else Q(goes_live_on=None) | Q(goes_live_on__lte=timezone.localdate())
        last = self._deliveries().filter(same_day).select_related("supplier__live").first()
        if not last or not (supplier := last.supplier) or last.status in (Status.FAILED, Status.CANCELLED):
            return None
        is_live = supplier.live is not None and supplier.live.submission == last.pk
        if is_attended and not day and not is_live:
            return None
        if is_live and last.report.get("articles", {}).get("day") not in (None, timezone.localdate().isoformat()):
            return None  # its prices have dates, so others may hold today
        asked = last.request_as(SupplierDelivery)
        plan = self._plan(supplier, self.answers or asked.answers)
        now = plan, supplier.hold_percent, live_versions(supplier.organization_id, plan["steps"])
        then = {name: last.plan.get(name) for name in plan}, asked.hold_percent, asked.lists
        if now != then or asked.has_other_choices(last) or not have_same_content(last.uploads, uploads):
            return None
        Supplier.objects.filter(pk=supplier.pk).update(last_delivered_at=timezone.now())  # so it is not overdue
        return last

    def make(self, attempt: Attempt, files: Sequence[InputFile], before: ArticleVersion) -> NextVersion:
        if self.template_sheet:  # if it fails, nothing is to be changed about how the supplier's own files are read
            return runs.deliver(attempt, attempt.job, attempt.job.plan, files, before)
        with finding_way_to_read(attempt, files[0]), looking_for_renames(attempt, files[0]):
            return runs.deliver(attempt, attempt.job, attempt.job.plan, files, before)

    @contextmanager
    def references(self, job: Job) -> Iterator[References]:
        """The follow-ups of an update also need the values that it was laid over."""
        with opened(self.lists, job) as lists, ExitStack() as files:
            if job.report.get("articles", {}).get("is_update") and (base := base_of(job)):
                lists = {**lists, **base.references(files)}
            yield lists

    def takes_corrections(self, job: Job) -> bool:
        return corrections.can_be_published(job)

    @contextmanager
    def correcting(
        self, job: Job, replay: Attempt, files: Sequence[InputFile], plan: dict[str, Any], store: Store
    ) -> Iterator[Corrected]:
        with corrections.publishing_corrected(job, self.hold_percent, replay, files, plan, store) as corrected:
            yield corrected

    def later_deliveries(self, job: Job) -> QuerySet[Job]:
        """A scheduled delivery counts as sent at the start of its day."""
        if self._later_day:
            return Job.objects.none()
        if day := job.goes_live_on:
            since = Q(goes_live_on=None, created_at__date__gte=day) | Q(goes_live_on=day, pk__gt=job.pk)
        else:
            day, since = timezone.localdate(job.created_at), Q(goes_live_on=None, pk__gt=job.pk)
        later = self._deliveries().filter(since | Q(goes_live_on__gt=day, goes_live_on__lte=timezone.localdate()))
        return later.exclude(status__in=[Status.FAILED, Status.CANCELLED])

    @property
    def _later_day(self) -> date | None:
        return self.goes_live_on if self.goes_live_on and self.goes_live_on > timezone.localdate() else None

    def _plan(self, supplier: Supplier, answers: Sequence[GivenAnswer]) -> dict[str, Any]:
        sheet = self.template_sheet
        plan = plan_for_template(supplier, sheet) if sheet else plan_for(supplier, self.input_format)
        return plan | {"answers": plan["answers"] + [answer.model_dump() for answer in answers]}

    def _deliveries(self) -> QuerySet[Job]:
        return Job.objects.filter(kind=self.kind, supplier=self.supplier)

    def _is_outdated(self, job: Job, supplier: Supplier) -> bool:
        """Whether a later delivery, or someone's rollback, would be undone by running this one's file again."""
        is_live = supplier.live is not None and supplier.live.submission == job.pk
        return (job.publication == Publication.PUBLISHED and not is_live) or self.later_deliveries(job).exists()


def note_delivery(instance: Job, created: bool, raw: bool, **kwargs: Any) -> None:
    """For the board. Running an old file again is no sign of life from the supplier."""
    if created and not raw and instance.kind == SupplierDelivery.kind:
        arrival = {} if instance.retry_of_id else {"last_delivered_at": instance.created_at}
        Supplier.objects.filter(pk=instance.supplier_id or 0).update(last_delivery=instance, **arrival)
