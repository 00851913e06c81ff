"""What a job's classification steps know: the catalogue, and the categories that articles were given before."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import cached_property
from typing import TYPE_CHECKING, Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import QuerySet

from imports.classification import classifiers
from imports.classification.models import Assignment, Lesson
from imports.files import storage
from imports.jobs.models import Job
from imports.suppliers.models import Supplier
from transformations.classification.assignments import Assignments
from transformations.classification.examples import Examples
from transformations.classification.tutor import Tick, Tutor, article_examples, with_tutors
from transformations.names import fold
from transformations.options.classification import ClassificationStep
from transformations.table.column import Anchor
from transformations.table.parquet import StoredTable
from transformations.table.reference import References

if TYPE_CHECKING:
    from transformations.classification.classifier import Classifier

USUAL_PRECISIONS = {0.9, 0.95, 0.99}


def classification_steps(job: Job) -> list[ClassificationStep]:
    steps = job.plan.get("steps", [])
    return [ClassificationStep.model_validate(step) for step in steps if step.get("type") == "classification"]


def filled_file(job: Job, stage: int) -> str:
    """The rows whose category a step filled in the job's first run, so that people can change it."""
    return f"jobs/{job.pk}/categories-{stage}.parquet"


@contextmanager
def tutored(job: Job, lists: References) -> Iterator[References]:
    """What the run has placed is saved before anything is published, so the catalogue never teaches it."""
    tutors = {step.identity: JobTutor(step, lists, job) for step in classification_steps(job)}
    yield with_tutors(lists, list(tutors.values())) if tutors else lists
    for tutor in tutors.values() if not job.request.is_short_lived else ():
        tutor.save_notes()


class JobTutor(Tutor):
    def __init__(self, step: ClassificationStep, lists: References, job: Job) -> None:
        super().__init__(step, lists)
        self.job, self._assignments = job, Assignment.objects.beside(job, step.name)
        self._placements = self._assignments.filter(is_confirmed=False, supplier=job.supplier_id)
        # A delivery's rejected rows may be sent to its supplier, who must not see the articles of others.
        self.quotes_examples = not job.supplier_id or job.request.is_short_lived
        self._placed: list[Assignments] = []
        self._filled: dict[int, list[Assignments]] = defaultdict(list)
        self._corrected: dict[Anchor, list[Assignments]] = defaultdict(list)

    @cached_property
    def lesson(self) -> Lesson:
        return Lesson.objects.get_or_create(job=self.job, step=self.step.identity)[0]

    @cached_property
    def confirmed(self) -> Assignments:
        found = self._assignments.filter(is_confirmed=True).standing_at(self.lesson.known_at)
        return Assignments.together(
            Assignments.unpack(packed, with_articles=supplier == self.job.supplier_id)
            for packed, supplier in found.values_list("packed", "supplier")
        ).once_for_each_row()

    @cached_property
    def placed(self) -> Assignments:
        found = self._placements.standing_at(self.lesson.known_at)
        if self.lesson.summary and not self.lesson.classifier_id:
            found |= self._placements.filter(job=self.job)
        return _unpacked(found)

    def find_classifier(self, tick: Tick) -> "Classifier | None":
        lesson = self.lesson
        if lesson.summary:
            return classifiers.load(lesson.classifier) if lesson.classifier else None
        examples, classifier = self.examples(), None
        summary: dict[str, Any] = {"examples": len(examples)}
        if examples.are_enough:
            lesson.classifier = classifiers.classifier_for(self.job.organization_id, examples, tick)
            classifier = classifiers.load(lesson.classifier)
            precisions = sorted(USUAL_PRECISIONS | {self.step.precision or 0.95})
            summary["tests"] = [asdict(classifier.calibration.achieved(each)) for each in precisions]
        else:
            summary["categories"] = examples.category_names
        lesson.summary = summary
        lesson.save()
        return classifier

    def in_catalogue(self) -> list[Examples]:
        """The project's own. What has no suppliers learns from all of the organization's catalogues."""
        suppliers = Supplier.objects.filter(organization=self.job.organization_id)
        own, examples = suppliers.filter(project=self.job.project_id or 0), []
        placements = Assignment.objects.filter(is_confirmed=False, column=fold(self.step.name))
        for supplier in (own or suppliers).select_related("live"):
            if version := supplier.live:
                placed = _unpacked(placements.filter(supplier=supplier))
                with version.open("version") as file:
                    examples.append(article_examples(StoredTable(file), version.key, self.step, placed))
        return examples

    def note_placed(self, rows: Assignments) -> None:
        self._placed.append(rows)

    def note_filled(self, stage: int, rows: Assignments) -> None:
        self._filled[stage].append(rows)

    def note_corrected(self, cell: Anchor, rows: Assignments) -> None:
        self._corrected[cell].append(rows)

    def save_notes(self) -> None:
        """It bears being called again for the same job."""
        job = self.job
        if len(placed := Assignments.together(self._placed)):
            Assignment.objects.record(job, self.step.name, placed.without(_unpacked(self._placements.filter(job=job))))
        for stage, parts in self._filled.items():
            if len(rows := Assignments.together(parts)) and not default_storage.exists(name := filled_file(job, stage)):
                storage.save(name, ContentFile(rows.pack(job.pk)))
        for cell, parts in self._corrected.items():  # those that were made in the review, or through the API
            rows = Assignments.together(parts)
            for fix in job.corrections.standing().filter(step=cell.step, assignments=None) if len(rows) else ():
                if fix.is_at(cell.step, cell.column) and fix.value.strip():
                    Assignment.objects.record(job, cell.column, rows.given(fix.rows, fix.value), fix)


def _unpacked(assignments: QuerySet[Assignment]) -> Assignments:
    return Assignments.together(map(Assignments.unpack, assignments.values_list("packed", flat=True)))
