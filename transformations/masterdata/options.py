"""Options of a Transformer Configuration, and of the import that it serves."""

from __future__ import annotations

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from transformations.masterdata.functions import CommonFunction, ListColumn, check_column
from transformations.masterdata.patterns import compile_name_pattern
from transformations.masterdata.schemas import SCHEMAS
from transformations.messages.errors import Invalid
from transformations.messages.hints import suggestion
from transformations.messages.message import Message
from transformations.options.delivery import Merge, ReaderParameters
from transformations.options.file_types import FORMAT_PARAMS, FormatParams, file_type_of
from transformations.options.parsing import Options, parse
from transformations.options.scalars import CellValue, ColumnExpression, Condition, Name

SCRIPT_GROUP = "sdm.import_scripts"


def _name_pattern(pattern: str) -> str:
    compile_name_pattern(pattern)
    return pattern


class TransformerConfig(Options):
    """How deliveries become a master data list."""

    file_name_patterns: list[Annotated[Name, AfterValidator(_name_pattern)]] = Field(
        [],
        description="The files to take from SFTP, one pattern for each: a name, with * or %Y%m%d, or re: and a regex.",
    )
    file_reader_kwargs: ReaderParameters = Field(
        default_factory=ReaderParameters, description="How a file is read without an input format."
    )
    input_format: FormatParams | None = Field(None, description="An input format's params, for joined sheets or XML.")
    merge: Merge = Field(default_factory=Merge, description="How several files become one table.")
    script: Name | None = Field(None, description="The name of an import script that the operator installed.")
    query: Condition | None = Field(None, description="Keeps the rows where this holds, in the file's own columns.")
    columns: dict[ListColumn, ColumnExpression] = Field(
        {}, description="For each target column: a column, a template such as {A} {B}, fixed 'text', or PASS."
    )
    replace_nan: dict[ListColumn, CellValue] = Field(
        {}, description="For each target column, the value for its empty cells."
    )
    apply_common_functions: list[CommonFunction] = Field([], description="Run in order, on the target columns.")

    @field_validator("input_format", mode="wrap")
    @classmethod
    def _typed(cls, params: object, _: object) -> Any:
        return None if params is None else FORMAT_PARAMS[file_type_of(params)].model_validate(params)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.input_format and self.file_reader_kwargs.model_dump(exclude_none=True):
            raise Invalid(Message("transformer.two_readers"), "file_reader_kwargs")
        if self.script:
            for key in ("input_format", "query", "columns", "replace_nan", "apply_common_functions"):
                if getattr(self, key):
                    raise Invalid(Message("transformer.beside_script"), key)
            if self.merge.join:
                raise Invalid(Message("transformer.script_merges"), "merge")
            if self.script not in (installed := installed_scripts()):
                key = "transformer.no_script" if installed else "transformer.no_scripts"
                raise Invalid(Message(key, name=self.script, suggestion=suggestion(self.script, installed)), "script")
        return self


def installed_scripts() -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {entry.name: entry for entry in entry_points(group=SCRIPT_GROUP)}


def parse_transformer(list_type: str, config: object) -> TransformerConfig:
    return parse(TransformerConfig, config, {"schema": SCHEMAS[list_type]})


class ListImport(Options):
    list_type: str
    config: TransformerConfig
    key: list[Name] = []  # with none, that of the list's type
    mode: Literal["replace", "upsert"] = "replace"

    @field_validator("list_type")
    @classmethod
    def _known(cls, list_type: str) -> str:
        if list_type not in SCHEMAS:
            raise Invalid(Message("transformer.no_type", name=list_type, suggestion=suggestion(list_type, SCHEMAS)))
        return list_type

    @field_validator("config", mode="plain")
    @classmethod
    def _for_its_schema(cls, config: object, info: ValidationInfo) -> Any:
        schema = SCHEMAS.get(info.data.get("list_type", ""))
        return TransformerConfig.model_validate(config, context={"schema": schema} if schema else None)

    @model_validator(mode="after")
    def _key_fits(self) -> Self:
        schema = SCHEMAS[self.list_type]
        for position, name in enumerate(self.key):
            check_column(name, schema, "key", position)
        if self.mode == "upsert" and not (self.key or schema.key):
            raise Invalid(Message("transformer.needs_key"), "key")
        return self
