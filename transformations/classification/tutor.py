"""What a classification step knows beyond its table."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from transformations.classification.assignments import Assignments
from transformations.classification.examples import Examples, text_of
from transformations.options.classification import ClassificationStep
from transformations.table.arrays import Text
from transformations.table.column import Anchor, Column
from transformations.table.parquet import StoredTable
from transformations.table.reference import Reference, References
from transformations.table.supplied import key_text, positions

if TYPE_CHECKING:
    from transformations.classification.classifier import Classifier, Proposals

TUTORS = "\x00tutors"  # among a run's references, by a name that no list can have
Tick = Callable[[], None]


class Tutor:
    """This one knows only the step's list, as in `convert`. The service's has the catalogue, and a memory."""

    quotes_examples = True  # in the reasons of rejected rows

    def __init__(self, step: ClassificationStep, lists: References) -> None:
        self.step, self.lists = step, lists
        self._classifier: list[Classifier | None] = []
        self._proposed: dict[float, tuple[Text, Proposals]] = {}

    @classmethod
    def of(cls, step: ClassificationStep, references: References) -> Tutor:
        """The same for all the rows of a run, however many times the step is applied."""
        holder = references.get(TUTORS) or references.get(step.examples.list_name if step.examples else TUTORS)
        tutors = holder.built("tutors", dict[str, Tutor]) if holder else {}
        return tutors.setdefault(step.identity, cls(step, references))

    @property
    def confirmed(self) -> Assignments:
        return Assignments.together()

    @property
    def placed(self) -> Assignments:
        """What was placed unasked before."""
        return Assignments.together()

    def note_placed(self, rows: Assignments) -> None: ...

    def note_filled(self, stage: int, rows: Assignments) -> None: ...

    def note_corrected(self, cell: Anchor, rows: Assignments) -> None: ...

    def classifier(self, tick: Tick) -> Classifier | None:
        """None if there are too few examples."""
        if not self._classifier:
            self._classifier.append(self.find_classifier(tick))
        return self._classifier[0]

    def propose(self, classifier: Classifier, texts: Text, cut: float, tick: Tick) -> Proposals:
        """A supplier's rows that wait go through the steps a second time, for their keys."""
        if (earlier := self._proposed.get(cut)) and ((places := positions(texts, earlier[0])) >= 0).all():
            return earlier[1].take(places)
        proposals = classifier.propose(texts, cut, tick)
        self._proposed.setdefault(cut, (texts, proposals))
        return proposals

    def find_classifier(self, tick: Tick) -> Classifier | None:
        from transformations.classification.classifier import Classifier

        return Classifier.trained(examples, tick) if (examples := self.examples()).are_enough else None

    def examples(self) -> Examples:
        parts = self._listed() if self.step.examples else self.in_catalogue()
        return Examples.gathered(parts, self.confirmed.as_examples())

    def in_catalogue(self) -> list[Examples]:
        return []

    def _listed(self) -> list[Examples]:
        source = self.step.examples
        assert source
        if not (listed := self.lists.get(source.list_name)):
            return []  # nothing has been imported yet
        names = [
            listed.name_of(name, source.list_name) for name in (*(source.sources or self.step.sources), source.column)
        ]
        *texts, categories = (listed.column(name).text for name in names)
        return [Examples(text_of(texts), categories)]


def with_tutors(lists: References, tutors: Sequence[Tutor]) -> References:
    """A list of examples that has no version yet counts as empty."""
    holder, references = Reference((), dict[str, Column]().__getitem__), dict(lists)
    for tutor in tutors:
        holder.built("tutors", dict[str, Tutor])[tutor.step.identity] = tutor
        if tutor.step.examples:
            references.setdefault(tutor.step.examples.list_name, holder)
    return references | {TUTORS: holder}


def article_examples(live: StoredTable, key: list[str], step: ClassificationStep, placed: Assignments) -> Examples:
    """A supplier's classified articles, without those that nobody but the step has classified."""
    if not live.find(step.name):
        return Examples.none()
    articles = live.only([step.name, *step.sources, *key])
    texts = text_of([articles.columns[name].text for name in step.sources])
    return Examples(texts, articles.columns[step.name].text).keep(~placed.has(key_text(articles, key), texts))
