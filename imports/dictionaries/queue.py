"""The unknown values of some jobs, counted together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, field
from functools import cached_property, lru_cache

from django.core.files.storage import default_storage
from django.db.models import Exists, OuterRef, Q, QuerySet

from imports.dictionaries.options import Options
from imports.jobs import results
from imports.jobs.models import Job, Publication, Status
from imports.jobs.requests import kinds_with
from imports.masterdata.choices import ALL, Sender
from imports.masterdata.models import MasterDataList, Mode
from imports.review.rejected import key_of
from transformations import Refusal
from transformations.dictionaries.fields import ListedField, listed_fields
from transformations.dictionaries.suggesting import is_own_code
from transformations.dictionaries.unknown import EXAMPLES, Unknown, describe_rows, example, unknown_values
from transformations.messages.message import Message
from transformations.names import fold
from transformations.values.choices import is_other_unit
from transformations.values.vocabulary import loosely


def waiting(jobs: QuerySet[Job]) -> QuerySet[Job]:
    """The oldest first. A list's import waits no longer once a later one brings all of its records."""
    later = Job.objects.filter(master_list=OuterRef("master_list"), pk__gt=OuterRef("pk"))
    later = later.filter(Q(publication=Publication.PUBLISHED) | Q(publication=Publication.HELD, status=Status.REVIEW))
    replaced = Exists(later.filter(master_list__mode=Mode.REPLACE))
    own = jobs.filter(status=Status.REVIEW, has_unknown_values=True, is_settled=False, closed_at=None)
    return own.exclude(kind__in=kinds_with(is_short_lived=True)).exclude(replaced).order_by("pk")


@lru_cache(maxsize=200)
def _unknown_in(folder: str) -> list[Unknown]:
    with default_storage.open(f"{folder}/faults.parquet") as file:
        return unknown_values(file)


@dataclass
class Entry:
    """One value, in whichever letter case."""

    key: str
    options: Options
    value: str
    found: list[tuple[Job, Unknown]] = field(default_factory=list)
    examples: list[str] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return sum(unknown.rows for _, unknown in self.found)

    @property
    def senders(self) -> list[Sender]:
        return list(dict.fromkeys(Sender.of(job) for job, _ in self.found))

    @property
    def sender_names(self) -> list[str]:
        return list(dict.fromkeys(job.target_name for job, _ in self.found))

    @property
    def is_for_all(self) -> bool:
        """A list's import has no choices of its own."""
        return ALL in self.senders

    @property
    def fields(self) -> list[str]:
        return list(dict.fromkeys(unknown.field for _, unknown in self.found))

    @cached_property
    def suggestion(self) -> str | None:
        return self.options.suggestion(self.value)


class Queue:
    def __init__(self, jobs: Iterable[Job]) -> None:
        self.problems: list[Message] = []
        self.mendable: dict[int, Job] = {}  # some of whose values are known by now
        self._options: dict[tuple[int, str, bool, tuple[str, ...]], Options | None] = {}
        self._entries: dict[str, Entry] = {}
        jobs = list(jobs)
        versions = {version for job in jobs for version in job.request_json["lists"].values()}
        lists = MasterDataList.objects.filter(versions__in=versions).select_related("live")
        self._lists = {each.pk: each for each in lists}
        self._list_of = dict(lists.values_list("versions", "pk"))
        for job in jobs:
            for options, unknown in self._unknown(job):
                if options.knows(unknown.value, Sender.of(job)):
                    self.mendable[job.pk] = job
                else:
                    self._entry(options, unknown.value, Sender.of(job)).found.append((job, unknown))

    @cached_property
    def entries(self) -> list[Entry]:
        """The most frequent first."""
        return sorted(self._entries.values(), key=lambda entry: (-entry.rows, fold(entry.value)))

    def _unknown(self, job: Job) -> Iterator[tuple[Options, Unknown]]:
        fields = list(listed_fields(job.plan["steps"]))
        by_field = defaultdict(list)
        for unknown in _unknown_in(job.results_folder):
            by_field[unknown.list_name, unknown.column, unknown.field].append(unknown)
        for (list_name, column, name), values in by_field.items():
            source = next(each for each in fields if each.reads(list_name, column) and fold(each.name) == fold(name))
            list_id = self._list_of.get(job.request_json["lists"][list_name])
            if list_id and (options := self._options_for(self._lists[list_id], source)):
                yield from ((options, unknown) for unknown in values)

    def _options_for(self, master_list: MasterDataList, source: ListedField) -> Options | None:
        place = (master_list.pk, fold(source.column), source.is_tree, source.synonyms)
        if place not in self._options:
            try:
                self._options[place] = Options(master_list, source)
            except Refusal as refusal:
                self._options[place] = None
                self.problems.append(refusal.message)
        return self._options[place]

    def _entry(self, options: Options, value: str, sender: Sender) -> Entry:
        """Suppliers' own codes are decided for each of them."""
        about = (
            options.master_list.pk,
            fold(options.field.column),
            loosely(value),
            is_own_code(value) and astuple(sender),
        )
        key = key_of(*about)
        if key in self._entries and is_other_unit(value, self._entries[key].value):
            key = key_of(*about, value)
        return self._entries.get(key) or self._entries.setdefault(key, Entry(key, options, value))


def add_examples(entries: Sequence[Entry]) -> None:
    """Each job's rejected rows are read once."""
    wanted: dict[Job, list[tuple[Entry, int]]] = defaultdict(list)
    for entry in entries:
        rows = [(job, row) for job, unknown in entry.found for row in unknown.first_rows]
        for job, row in rows[:EXAMPLES]:
            wanted[job].append((entry, row))
    for job, own in wanted.items():
        with results.open_table(job, "rejected") as file:
            cells = describe_rows(file, [row for _, row in own])
        for entry, row in own:
            entry.examples += filter(None, [example(cells[row], entry.value)])
