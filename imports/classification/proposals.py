"""A job's rows as one classification step left them, and the categories that people can give them."""

from dataclasses import dataclass
from functools import cached_property

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _

from imports.classification.models import Lesson
from imports.classification.tutoring import classification_steps, filled_file
from imports.jobs import results
from imports.jobs.models import Job
from imports.masterdata.references import opened
from imports.review.models import Correction
from transformations import Plan, Refusal
from transformations.classification.assignments import Assignments
from transformations.classification.waiting import Waiting
from transformations.names import Names, fold
from transformations.options.classification import ClassificationStep
from transformations.options.steps import NormalizationStep
from transformations.values.tree import CategoryTree

FILLED = ("categories_placed", "categories_kept")  # these notices spell the column as the table does


@dataclass
class Proposals:
    job: Job
    position: int  # among the plan's stages
    step: ClassificationStep
    tree_name: str | None  # if a later step checks the column against a tree

    @classmethod
    def of(cls, job: Job) -> list["Proposals"]:
        if job.rows_output is None or job.request.is_short_lived or not classification_steps(job):
            return []
        steps = [stage.step for stage in Plan.parse(job.plan).stages]
        fields = [field for step in steps if isinstance(step, NormalizationStep) for field in step.fields]
        trees = {fold(field.name): field.tree for field in fields if field.tree}
        own = ((position, step) for position, step in enumerate(steps) if isinstance(step, ClassificationStep))
        return [cls(job, position, step, trees.get(fold(step.name))) for position, step in own]

    @cached_property
    def waiting(self) -> Waiting:
        """In the job's present result, whatever has been decided since."""
        with results.open_table(self.job, "faults") as faults:
            return Waiting.in_faults(faults, self.position)

    @cached_property
    def filled(self) -> Waiting:
        if not self.has_filled:
            return Waiting.filled(Assignments.together(), "")
        with default_storage.open(filled_file(self.job, self.position)) as file:
            given = Assignments.unpack(file.read())
        notices = (notice["message"] for notice in self.job.report["notices"] if notice["code"] in FILLED)
        return Waiting.filled(given, Names(each.params["name"] for each in notices).find(self.step.name) or "")

    @cached_property
    def has_filled(self) -> bool:
        return default_storage.exists(filled_file(self.job, self.position))

    @cached_property
    def lesson(self) -> Lesson | None:
        return self.job.lessons.filter(step=self.step.identity).select_related("classifier").first()

    def decisions(self) -> list[Correction]:
        """Dropping a row decides it too."""
        standing = self.job.corrections.standing().select_related("created_by")
        return [each for each in standing if each.is_drop or (each.step == self.position and each.value.strip())]

    @cached_property
    def labels(self) -> dict[str, str]:
        """The categories to choose from."""
        if tree := self._tree:
            return tree.labels
        lesson = self.lesson or Lesson()
        known = lesson.classifier.categories if lesson.classifier else lesson.summary.get("categories", [])
        chosen = (each.value for each in self.decisions() if not each.is_drop)
        return {name: name for name in sorted({*known, *chosen, *self.filled.counts()}, key=fold)}

    def category_for(self, typed: str) -> str:
        """Without a tree, a new name starts a new category."""
        if not (tree := self._tree):
            return Names(self.labels).find(typed) or typed
        if len(codes := tree.vocabulary.find(typed)) != 1:
            text = _("“{value}” does not name one category of the tree “{list}”. Choose one from the list.")
            raise ValidationError(text.format(value=typed, list=self.tree_name))
        return codes[0]

    @cached_property
    def _tree(self) -> CategoryTree | None:
        if not self.tree_name:
            return None
        try:
            with opened({self.tree_name: self.job.request_json["lists"][self.tree_name]}, self.job) as lists:
                tree = CategoryTree.of(lists[self.tree_name], self.tree_name)
                return tree if tree.vocabulary else None  # which is read while the file is open
        except Refusal:
            return None
