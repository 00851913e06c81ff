"""A Plan: everything that one run does, as JSON. A job freezes its plan, so later edits never change it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from transformations.expressions.column import parse_column_expression
from transformations.masterdata.options import ListImport, TransformerConfig
from transformations.masterdata.schemas import SCHEMAS
from transformations.messages.errors import Invalid
from transformations.messages.message import Message
from transformations.options.answers import GivenAnswer
from transformations.options.articles import Articles
from transformations.options.checked_answers import checked_answer
from transformations.options.corrections import Corrections
from transformations.options.delivery import Merge, ReaderParameters
from transformations.options.file_types import FORMAT_PARAMS, FileTypeName, FormatParams, file_type_of
from transformations.options.from_lists import Choices, named_lists
from transformations.options.merging import split_mapping, with_template_fields
from transformations.options.outputs import OUTPUT_PARAMS, OutputParams
from transformations.options.parsing import OnDemand, Options, no_repeats, parse
from transformations.options.rules import Unique
from transformations.options.scalars import Name
from transformations.options.stage import Merging, Stage, Target
from transformations.options.steps import STEP_TYPES, MappingStep, NormalizationStep, NormalizedField, Step
from transformations.options.variants import with_variants


class InputFormat(Options):
    name: Name
    file_type: FileTypeName
    params: Annotated[FormatParams, OnDemand(FORMAT_PARAMS, "file_type")]


class Output(Options):
    name: Name
    file_type: Literal["csv", "xlsx", "jsonl", "parquet"]
    params: Annotated[OutputParams, OnDemand(OUTPUT_PARAMS, "file_type")] = Field(default={}, validate_default=True)

    @model_validator(mode="after")
    def _plain_name(self) -> Self:
        if set(self.name) & set("/\\") or not self.name.isprintable() or len(self.name.encode()) > 200:
            raise Invalid(Message("output_name"), "name")
        return self

    @property
    def file_name(self) -> str:
        return f"{self.name}.{'zip' if self.params.with_pictures else self.file_type}"


@dataclass(frozen=True)
class Delivery:
    """How a run's files become one table."""

    formats: Sequence[InputFormat] = ()
    must_fit: bool = False
    reader: ReaderParameters | None = None  # stated in place of formats
    columns: Sequence[str] = ()  # those that the steps will ask for, which help to find the header
    merge: Merge | None = None  # without it there is one file
    patterns: Sequence[str] = ()
    script: str | None = None
    is_update: bool = False

    @classmethod
    def of(cls, config: TransformerConfig, *, is_update: bool = False) -> Delivery:
        formats = []
        if params := config.input_format:
            formats = [InputFormat.model_construct(name="input_format", file_type=file_type_of(params), params=params)]
        columns = [name for source in config.columns.values() for name in parse_column_expression(source).columns]
        reader = None if formats else config.file_reader_kwargs
        return cls(formats, True, reader, columns, config.merge, config.file_name_patterns, config.script, is_update)


class Plan(Options):
    """The engine reads only `delivery` and `stages`, to which `formats` or `list_import` and `steps` compile."""

    formats: list[InputFormat] = []
    must_fit: bool = False  # refuse a file that no format fits, instead of reading it by default
    list_import: Annotated[ListImport, OnDemand()] | None = None  # in place of formats
    steps: list[Annotated[Step, OnDemand(STEP_TYPES, "type")]] = []
    articles: Annotated[Articles, OnDemand()] | None = None  # the rows are a supplier's articles
    # The file is the supplier's template, whose columns this chooses.
    template: Annotated[MappingStep, OnDemand()] | None = None
    outputs: list[Output] = []
    answers: list[Annotated[GivenAnswer, AfterValidator(checked_answer)]] = []
    choices: list[Choices] = []  # a later one overrules an earlier one
    corrections: Corrections = Field(default_factory=Corrections)

    @classmethod
    def parse(cls, data: object) -> Plan:
        return parse(cls, data)

    @field_validator("outputs")
    @classmethod
    def _with_variants(cls, outputs: list[Output], info: ValidationInfo) -> list[Output]:
        steps = info.data.get("steps", [])
        return [each.model_copy(update={"params": with_variants(each.params, steps)}) for each in outputs]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        no_repeats((output.file_name for output in self.outputs), "outputs")
        if self.list_import and self.formats:
            raise Invalid(Message("transformer.formats"), "formats")
        return self

    @property
    def delivery(self) -> Delivery:
        if self.list_import is None:
            return Delivery(self.formats, self.must_fit)
        return Delivery.of(self.list_import.config, is_update=self.list_import.mode == "upsert")

    @property
    def stages_before_steps(self) -> list[Stage]:
        if self.articles:
            updates = tuple(each.name for each in self.formats if each.params.is_update)
            choosing = split_mapping(own)[0] if (own := self.own_mapping) else None
            key, is_update = tuple(self.articles.key), self.articles.mode == "upsert"
            merging = Merging(key, self.template or choosing, is_update, updates, self.template is not None)
            return [Stage(Message("stage.merging"), merging)]
        if not self.list_import:
            return []
        from transformations.masterdata.compiling import compile_transformer

        return compile_transformer(self.list_import.config)

    @property
    def own_mapping(self) -> MappingStep | None:
        """The supplier's first step, if it chooses columns."""
        first = self.steps[0] if self.steps and self.articles and self.articles.own_steps else None
        return first if isinstance(first, MappingStep) and first.fields else None

    @property
    def stages(self) -> list[Stage]:
        stages = self.stages_before_steps
        steps = self.steps
        if own := self.own_mapping:
            checked = (field.name for step in steps if isinstance(step, NormalizationStep) for field in step.fields)
            steps = [with_template_fields(split_mapping(own)[1], checked), *steps[1:]]
        stages += [
            Stage(Message("stage.step", number=n, type=Message(f"step_type.{step.type}")), step)
            for n, step in enumerate(steps, 1)
        ]
        if answered := [answer for answer in self.answers if answer.scope == "field"]:
            from transformations.options.keeping import with_field_answer

            (step,) = reduce(with_field_answer, answered, list[dict[str, Any]]())
            stages.append(Stage(Message("stage.answers"), NormalizationStep.model_validate(step)))
        if given := self.list_import:
            is_mapped = any(isinstance(stage.step, MappingStep) and stage.step.fields for stage in stages)
            target = replace(SCHEMAS[given.list_type].target(given.key, given.mode), is_mapped=is_mapped)
            stages.append(Stage(Message("stage.target"), target))
        if self.articles:
            key = tuple(self.articles.key)
            stages.append(Stage(Message("stage.key"), Target(key=key, needed=key, is_update=True, unique=self._unique)))
        return stages

    @property
    def _unique(self) -> tuple[NormalizedField, ...]:
        fields = (field for step in self.steps if isinstance(step, NormalizationStep) for field in step.fields)
        return tuple(field for field in fields if any(isinstance(rule, Unique) for rule in field.rules))

    @property
    def needed_lists(self) -> list[str]:
        """The names that `run` must find among its references."""
        steps = (step.model_dump(warnings=False) for step in self.steps if not isinstance(step, MappingStep))
        return list(dict.fromkeys(name for step in steps for _, name in named_lists(step)))
