"""Tells the faults that a supplier can mend from those that only the organization can, or may know of."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from transformations.catalogue.derivation import Derivation, derivations
from transformations.expressions.parser import parse_expression
from transformations.for_suppliers.reasons import ADVICE, EMPTY, OF_WHOLE_ROWS, REPEATS, as_said_by
from transformations.messages.message import Message
from transformations.names import Names, fold
from transformations.options import rules
from transformations.options.row_steps import ComputeStep, LookupStep
from transformations.options.stage import Merging
from transformations.options.steps import NormalizationStep
from transformations.plan import Plan
from transformations.steps.mapped_sources import for_file, source_of
from transformations.table.column import READING

BRING_NOTHING_IN = ("mapping", "normalization", "filter", "deduplicate")


@dataclass(frozen=True)
class Complaint:
    """One cause of rejection, as the supplier is to hear of it."""

    cause: Message  # a rule's own words are replaced by what the rule would have said
    columns: tuple[str, ...] = ()  # those as read that the supplier should look at
    only_if_empty: bool = False  # the value is the organization's, and all that a supplier can do is fill its sources


class Blame:
    def __init__(self, plan: Plan, input_format: str | None, cells: Mapping[str, Sequence[str]]) -> None:
        """`cells` has the file's own columns behind each column as read."""
        assert plan.articles
        self.plan, self.input_format, self.cells = plan, input_format, cells
        self.own_steps, self.key = plan.steps[: plan.articles.own_steps], plan.articles.key

    def complaint(self, cause: Message, step: int, column: str | None, cells: Sequence[str]) -> Complaint | None:
        """None for whatever is not known to be the supplier's."""
        if cause.key in OF_WHOLE_ROWS:
            return Complaint(cause)
        if step == READING and column in self.cells:
            columns: tuple[str, ...] = (str(column),)
        else:
            columns = tuple(name for name, own in self.cells.items() if own and set(own) <= set(cells))
        if cause.key == "missing_attribute" and not columns:  # the file has no such column, but the template has
            made = self._derivations.get(fold(cause.params["name"]))
            return Complaint(cause) if made and made.kind == "supplied" else None
        if column is None or not columns:
            return None
        is_supplied = self._is_only_converted(step)
        if cause.key in EMPTY:
            return Complaint(cause, columns, only_if_empty=step != READING)
        if cause.key in REPEATS:  # a key that is put together from the supplier's values repeats when they do
            return None if self._looks_up(step) else Complaint(cause, columns)
        if not is_supplied:
            return None
        if cause.key == "not_accepted":
            return self._in_own_words(cause, columns)
        if cause.key == "rule_failed":
            return self._of_expression(cause, cause.params["expression"], columns)
        return Complaint(cause, columns) if cause.key in ADVICE else None

    def key_columns(self) -> list[str]:
        made = (self._derivations.get(fold(name)) for name in self.key)
        return [own for each in made if each for name in each.inputs for own in self._chosen.get(name, ())]

    def _looks_up(self, step: int) -> bool:
        return any(isinstance(each, LookupStep) for each in self.plan.steps[: max(step, 0)])

    def _is_only_converted(self, step: int) -> bool:
        """Whether a column that appears in this stage can hold nothing but the supplier's values, perhaps per piece."""
        shared = self.plan.steps[len(self.own_steps) : max(step, 0)]
        return not self._looks_up(step) and all(each.type in BRING_NOTHING_IN for each in shared)

    def _in_own_words(self, cause: Message, columns: tuple[str, ...]) -> Complaint | None:
        """Those words were written for colleagues, and may name a margin or a competitor."""
        fields = (field for step in self.plan.steps if isinstance(step, NormalizationStep) for field in step.fields)
        named = (rule for field in fields if fold(field.name) == fold(cause.params["name"]) for rule in field.rules)
        found = [
            self._of_expression(as_said_by(rule), rule.expression, columns)
            if isinstance(rule, rules.Holds)
            else Complaint(as_said_by(rule), columns)
            for rule in named
            if rule.error == cause.params["reason"]
        ]
        if not found or None in found:
            return None
        return (
            found[0]
            if len(found) == 1
            else Complaint(Message("rule_failed", name="", value="", expression=""), columns)
        )

    def _of_expression(self, cause: Message, expression: str, columns: tuple[str, ...]) -> Complaint | None:
        """By trying values against a rule on a net price, a supplier could find that price."""
        made = [self._derivations.get(fold(name)) for name in parse_expression(expression).column_names()]
        if not all(each and self._is_suppliers(each) for each in made):
            return None
        compared = (own for each in made if each for name in each.inputs for own in self._chosen.get(name, ()))
        return Complaint(cause, tuple(dict.fromkeys([*columns, *compared])))

    def _is_suppliers(self, made: Derivation) -> bool:
        own = (field.expression for step in self.own_steps if isinstance(step, ComputeStep) for field in step.fields)
        is_converted = made.kind == "computed" and made.detail in own and not self._looks_up(len(self.own_steps))
        return made.if_empty is None and (made.kind == "supplied" or is_converted)

    @cached_property
    def _derivations(self) -> dict[str, Derivation]:
        return derivations(self.plan, list(self._chosen))

    @cached_property
    def _chosen(self) -> dict[str, tuple[str, ...]]:
        """By the name under which it is stored, the columns as read that a value comes from."""
        merging, names = self.plan.stages[0].step, Names(self.cells)
        choosing = merging.choosing if isinstance(merging, Merging) else None
        chosen: dict[str, tuple[str, ...]] = {name: (name,) for name in self.cells}
        for field in choosing.fields if choosing else ():
            source = source_of(for_file(field, self.input_format, names)[0], names)
            chosen[field.name] = tuple(filter(None, map(names.find, source.columns))) if source else ()
        return chosen
