"""A Plan: everything that one run does, as JSON. A job freezes its plan, so later edits never change it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from transformations.masterdata.options import ListImport
from transformations.messages.errors import Invalid
from transformations.options.answers import GivenAnswer
from transformations.options.corrections import Corrections
from transformations.options.formats import FORMAT_PARAMS, FormatParams
from transformations.options.outputs import OUTPUT_PARAMS, OutputParams
from transformations.options.parsing import Options, no_repeats, parse
from transformations.options.scalars import Name
from transformations.options.steps import Step


def _by_file_type(models: Mapping[str, type[Options]], params: object, info: ValidationInfo) -> Any:
    return models[info.data["file_type"]].model_validate(params) if "file_type" in info.data else params


class InputFormat(Options):
    name: Name
    file_type: Literal["excel", "csv", "xml"]
    params: FormatParams

    @field_validator("params", mode="plain")
    @classmethod
    def _typed(cls, params: object, info: ValidationInfo) -> Any:
        return _by_file_type(FORMAT_PARAMS, params, info)


class Output(Options):
    name: Name
    file_type: Literal["csv", "xlsx", "jsonl", "parquet"]
    params: OutputParams = Field(default={}, validate_default=True)

    @field_validator("params", mode="plain")
    @classmethod
    def _typed(cls, params: object, info: ValidationInfo) -> Any:
        return _by_file_type(OUTPUT_PARAMS, params, info)

    @model_validator(mode="after")
    def _plain_name(self) -> Self:
        if set(self.name) & set("/\\") or not self.name.isprintable() or len(self.name.encode()) > 200:
            raise Invalid("An output's name becomes a file name: keep it short, and without slashes.", "name")
        return self

    @property
    def file_name(self) -> str:
        return f"{self.name}.{self.file_type}"


class Plan(Options):
    formats: list[InputFormat] = []
    must_fit: bool = False  # refuse a file that no format fits, instead of reading it by default
    list_import: ListImport | None = None  # in place of formats
    steps: list[Step] = []
    outputs: list[Output] = []
    answers: list[GivenAnswer] = []
    corrections: Corrections = Field(default_factory=Corrections)

    @classmethod
    def parse(cls, data: object) -> Plan:
        return parse(cls, data)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        no_repeats((output.file_name for output in self.outputs), "outputs")
        if self.list_import and self.formats:
            raise Invalid('A list import takes its format from "input_format".', "formats")
        return self
