"""A list's imports: how their plan is made, and how they publish, hold or give way."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Self

from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.accounts.access import Ability, may
from imports.configuration.ownership import check_same_organization
from imports.files.models import Upload
from imports.files.uploads import have_same_content
from imports.jobs.actions import closed_by
from imports.jobs.attempt import Attempt
from imports.jobs.models import UNFINISHED, Job, Publication, Status
from imports.jobs.requests import Corrected, Store
from imports.jobs.transitions import transition
from imports.masterdata import corrections, holding, publishing
from imports.masterdata.holding import SUPERSEDED
from imports.masterdata.models import ListVersion, MasterDataList, Rules
from imports.masterdata.references import ReadsLists, live_versions
from transformations import InputFile, Plan, Refusal
from transformations.messages.message import Message
from transformations.messages.report import Notice
from transformations.options.answers import GivenAnswer

LIST_DELETED = Message("list_deleted")
# Channels add theirs. Each says why a person should see these files before they are published, or gives "".
DOUBTS_ABOUT_FILES: list[Callable[[Job, MasterDataList, Sequence[InputFile]], str]] = []


class ListRequest(ReadsLists):
    """What imports and dry runs of a list share."""

    answers: list[GivenAnswer] = []
    rules: Rules | None = None  # frozen on submission, beside the plan

    def again(self) -> Self:
        return super().again().model_copy(update={"rules": None})

    def freeze_settings(self, job: Job, master_list: MasterDataList, steps: list[Any] | None = None) -> None:
        job.plan = master_list.plan(self.answers, steps)
        self.freeze_lists(job)
        job.request_json["rules"] = master_list.rules

    @property
    def frozen_rules(self) -> Rules:
        assert self.rules, "only a submitted job's request has them"
        return self.rules


def saved_list(list_id: int, job: Job) -> MasterDataList:
    if (master_list := MasterDataList.objects.filter(pk=list_id).first()) is None:
        raise ValidationError(LIST_DELETED.translated(_))
    check_same_organization(job.organization_id, "master_list", master_list)
    job.master_list, job.target_name = master_list, master_list.name
    return master_list


class ListImport(ListRequest):
    """One delivery to a list. Several files are merged."""

    kind = "list_import"
    label = gettext_lazy("List import")
    is_correctable = True

    master_list: int

    def freeze(self, job: Job) -> None:
        master_list = saved_list(self.master_list, job)
        is_rollback = job.retry_of is not None and self._is_outdated(job.retry_of, master_list)
        if is_rollback and not may(job.created_by, Ability.CONFIGURE, job.organization_id):
            raise PermissionDenied(
                _("The list has moved on since this delivery. Only a manager, IT or an admin may go back to it.")
            )
        self.freeze_settings(job, master_list)

    def locked(self) -> AbstractContextManager[MasterDataList | None]:
        """The lock makes a list's imports appear in the order of their ids, which is the order that they must keep."""
        return publishing.locked(self.master_list)

    def unchanged_since(self, uploads: Sequence[Upload], is_attended: bool) -> Job | None:
        """The last import, if it had the same bytes and settings. Only someone who means to may undo a rollback."""
        last = self._imports().defer("report").select_related("master_list").first()
        if not last or not last.master_list or last.status in (Status.FAILED, Status.CANCELLED):
            return None
        master_list, asked = last.master_list, last.request_as(ListImport)
        is_live = ListVersion.objects.filter(job=last, pk=master_list.live_id or 0).exists()
        if is_attended and not is_live:
            return None
        plan = master_list.plan()
        if asked.lists != live_versions(master_list.organization_id, plan["steps"]) or asked.has_other_choices(last):
            return None
        has_same_plan = _settings_in(last.plan, asked.frozen_rules) == _settings_in(
            plan, master_list.rules
        ) and self.answers in ([], asked.answers)
        is_same = has_same_plan and have_same_content(last.uploads, uploads)
        return last if is_same else None

    def must_wait(self, job: Job) -> bool:
        """An upsert waits for earlier imports. If it overtook one, that one's rows would never reach the list."""
        return self.frozen_rules["mode"] == "upsert" and self._earlier_unfinished(job)

    def _earlier_unfinished(self, job: Job) -> bool:
        return self._imports().filter(pk__lt=job.pk, status__in=UNFINISHED).exists()

    def work(self, attempt: Attempt, files: Sequence[InputFile]) -> None:
        """Comparing is slow, so it happens outside the lock, and again if another version went live meanwhile."""
        job, report = attempt.job, attempt.store(attempt.convert(files))
        update = publishing.update_in(attempt.folder)
        while True:
            attempt.report_progress(Message("progress.comparing"), 0.9)
            master_list = MasterDataList.objects.select_related("live").filter(pk=job.master_list_id or 0).first()
            if master_list is None:
                raise Refusal(LIST_DELETED)
            if master_list.newest_submission > job.pk:
                report["notices"].append(vars(Notice(SUPERSEDED.code, SUPERSEDED, 1, [])))
                attempt.finish(Status.DONE, report, publication=Publication.SUPERSEDED)
                return
            doubt = next(filter(None, (find(job, master_list, files) for find in DOUBTS_ABOUT_FILES)), "")
            if update and update.is_stated and self._earlier_unfinished(job):  # a replacing list's import does not wait
                doubt = doubt or Message("held.update_overtakes")
            with (
                default_storage.open(f"{attempt.folder}/output.parquet") as delivery,
                publishing.drafted_list(
                    master_list, delivery, self.frozen_rules, publishing.rows_in(report), attempt.id, update
                ) as version,
                self.locked() as current,
            ):
                version.decimal_mark = publishing.stated_decimal_mark(job.plan)
                if current and current.live_id == version.previous_id and current.newest_submission < job.pk:
                    version.held_because = doubt or version.held_because
                    self._end(attempt, report, current, version)
                    return

    def takes_corrections(self, job: Job) -> bool:
        return corrections.can_be_published(job)

    @contextmanager
    def correcting(
        self, job: Job, replay: Attempt, files: Sequence[InputFile], plan: dict[str, Any], store: Store
    ) -> Iterator[Corrected]:
        report = store(replay.convert(files, plan=Plan.parse(plan)))
        with corrections.publishing_corrected(job, self.frozen_rules, replay, plan, publishing.rows_in(report)):
            yield report, {}

    def publish_held(self, job: Job, user: Any) -> None:
        """If it was compared with a version that is no longer live, the job runs again."""
        holding.check_may_publish(job, user)
        if (version := ListVersion.objects.select_related("master_list").filter(job=job).first()) is None:
            raise ValidationError(LIST_DELETED.translated(_))
        if version.previous_id == version.master_list.live_id:
            self._publish(version.master_list, version)
            transition(job, Status.DONE, publication=Publication.PUBLISHED, **closed_by(user))
            return
        holding.run_anew(job, **closed_by(user))

    def discard_held(self, job: Job) -> None:
        publishing.discard(ListVersion.objects.filter(job=job))

    def clear_up(self, attempt: Attempt) -> None:
        publishing.delete_draft(MasterDataList(pk=self.master_list), attempt.id)  # the list may be gone by now

    def later_deliveries(self, job: Job) -> QuerySet[Job]:
        return self._imports().filter(pk__gt=job.pk).exclude(status__in=[Status.FAILED, Status.CANCELLED])

    def _imports(self) -> QuerySet[Job]:
        return Job.objects.filter(kind=self.kind, master_list_id=self.master_list)

    def _is_outdated(self, job: Job, master_list: MasterDataList) -> bool:
        """Whether a later delivery, or someone's rollback, would be undone by importing this one's files again."""
        is_live = ListVersion.objects.filter(job=job, pk=master_list.live_id or 0).exists()
        if job.publication == Publication.PUBLISHED and not is_live:
            return True
        return self.later_deliveries(job).exists() or master_list.newest_submission > job.pk

    def _end(self, attempt: Attempt, report: dict[str, Any], master_list: MasterDataList, version: ListVersion) -> None:
        """One transaction with the job's last update, so that only the attempt that holds the job publishes."""
        version.job_id = version.submission = attempt.job.pk
        is_accepted = attempt.job.closed_at is not None
        if version.held_because and not is_accepted:
            version.save()
            attempt.finish(Status.REVIEW, report, publication=Publication.HELD)
        else:
            self._publish(master_list, version)
            status = Status.REVIEW if report["rows"]["rejected"] and not is_accepted else Status.DONE
            attempt.finish(status, report, publication=Publication.PUBLISHED)

    def _publish(self, master_list: MasterDataList, version: ListVersion) -> None:
        publishing.publish(master_list, version)
        holding.supersede(self._imports().filter(pk__lt=version.submission))
        publishing.discard(master_list.versions.filter(submission__lt=version.submission))


def _settings_in(plan: dict[str, Any], rules: Rules) -> tuple[Any, ...]:
    return plan["list_import"]["config"], plan.get("steps", []), rules


def cancel_held_imports(instance: MasterDataList, origin: Any, **kwargs: Any) -> None:
    """Their list is being deleted, so nobody could accept them. An organization takes its jobs along."""
    if getattr(origin, "model", type(origin)) is MasterDataList:
        for job in list(instance.jobs.filter(status=Status.REVIEW, publication=Publication.HELD).defer(*Job.BULKY)):
            transition(job, Status.CANCELLED, publication="", error=LIST_DELETED, error_code=LIST_DELETED.code)
