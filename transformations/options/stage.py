"""A stage of the pipeline: a step under the name that its author knows it by, or the check of the target."""

from __future__ import annotations

from dataclasses import dataclass

from transformations.messages.message import Message
from transformations.options.steps import MappingStep, NormalizedField, Step


@dataclass(frozen=True)
class Target:
    """The columns that a result must fit, and what identifies its records."""

    columns: tuple[str, ...] = ()  # with none, any column fits
    is_mapped: bool = False  # a step chose the columns, so those that do not fit are helpers and not the file's
    key: tuple[str, ...] = ()
    needed: tuple[str, ...] = ()  # the key's columns without which a row names no record
    within: tuple[str, ...] = ()  # those that tell apart the rows of one record, such as an article's units
    is_update: bool = False  # each row must name exactly one record
    unique: tuple[
        NormalizedField, ...
    ] = ()  # those in which a supplier's update must not repeat a live article's value


@dataclass(frozen=True)
class Merging:
    """How a supplier's rows meet those of earlier deliveries."""

    key: tuple[str, ...]  # as the last stage names it
    choosing: MappingStep | None  # gives the file's columns the names under which they are kept
    is_update: bool
    update_formats: tuple[str, ...]
    is_template: bool = False  # it has every column, so an empty one is not meant to empty anything


@dataclass(frozen=True)
class Stage:
    name: Message
    step: Step | Target | Merging
