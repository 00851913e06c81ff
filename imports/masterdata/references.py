"""The lists that a job's steps read, each at the version that was live on submission."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any, Self

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from imports.jobs.models import Job
from imports.jobs.requests import JobRequest
from imports.masterdata.choices import LastChanges, Sender, choices_for
from imports.masterdata.models import ListVersion, MasterDataList, VersionUse
from imports.pictures.keeping import kept_pictures
from transformations import Refusal
from transformations.messages.hints import suggestion
from transformations.messages.message import Message
from transformations.options.from_lists import named_lists
from transformations.table.reference import Reference, References

# Other apps add what their steps read beside lists. Each gets the job and its references, and yields them with its own.
FURTHER_REFERENCES: list[Callable[[Job, References], AbstractContextManager[References]]] = []


class ReadsLists(JobRequest):
    """A request whose plan has steps. Its `freeze()` calls `freeze_lists()` once the plan has them."""

    lists: dict[str, int] = {}  # for each name in the steps, the version's id
    choices_changed: int = 0  # see LastChanges

    def again(self) -> Self:
        return self.model_copy(update={"lists": {}, "choices_changed": 0})

    def freeze_lists(self, job: Job) -> None:
        """The choices are read last, so that a change in between makes the result count as out of date."""
        owner, sender = job.organization_id, Sender.of(job)
        job.request_json["lists"] = lists = live_versions(owner, job.plan["steps"])
        if lists:
            job.request_json["choices_changed"] = LastChanges([owner]).of(owner, lists, sender)
            if choices := choices_for(owner, lists, sender):
                job.plan = job.plan | {"choices": choices}

    def has_other_choices(self, job: Job) -> bool:
        """Whether a job that is submitted now would get other choices than this one."""
        now = choices_for(job.organization_id, self.lists, Sender.of(job)) if self.lists else []
        return bool(job.plan.get("choices", []) != now)

    def is_stale(self, job: Job) -> bool:
        versions = set(self.lists.values())
        return MasterDataList.objects.filter(live__in=versions).count() < len(versions) or self.has_other_choices(job)

    def references(self, job: Job) -> AbstractContextManager[References]:
        return opened(self.lists, job)


@contextmanager
def opened(lists: Mapping[str, int], job: Job) -> Iterator[References]:
    versions, references = ListVersion.objects.in_bulk(lists.values()), {}
    with ExitStack() as files:
        for name, version_id in lists.items():
            if (version := versions.get(version_id)) is None:
                raise Refusal(Message("looked_up_list_deleted", list=name))
            file = files.enter_context(version.open("version"))
            references[name] = Reference.stored(file, str(version.number), version.decimal_mark)
        found: References = {**references, **kept_pictures(job)}
        for further in FURTHER_REFERENCES:
            found = files.enter_context(further(job, found))
        yield found


def lists_read_by(steps: Sequence[dict[str, Any]]) -> list[str]:
    """The names that `live_versions()` freezes."""
    return [name for step in steps for _path, name in named_lists(step)]


def live_versions(organization_id: int, steps: Sequence[dict[str, Any]]) -> dict[str, int]:
    """Raises ValidationError if a list is missing or empty. One of examples, or that only blocks rows, may be."""
    versions = {}
    for step, name in ((each, name) for each in steps for name in lists_read_by([each])):
        lists = MasterDataList.objects.filter(organization_id=organization_id, name=name)
        if (found := lists.select_related("live").first()) is None:
            raise ValidationError(no_such_list(organization_id, name).translated(_))
        is_of_examples = step["type"] == "classification"
        if found.live is None and is_of_examples:
            continue
        if found.live is None or not (found.live.records or step.get("found") == "drop" or is_of_examples):
            raise ValidationError(Message("empty_list", list=found.name).translated(_))
        versions[found.name] = found.live.pk
    return versions


def no_such_list(organization_id: int, name: str) -> Message:
    names = MasterDataList.objects.filter(organization_id=organization_id).values_list("name", flat=True)
    return Message("no_such_list", list=name, suggestion=suggestion(name, list(names)))


def note_uses(instance: Job, created: bool, raw: bool, **kwargs: Any) -> None:
    if created and not raw and (lists := instance.request_json.get("lists")):
        versions = ListVersion.objects.filter(pk__in=lists.values()).only("pk")
        VersionUse.objects.bulk_create(VersionUse(job=instance, version=version) for version in versions)
