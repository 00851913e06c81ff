"""Options of a Transformer Configuration."""

from __future__ import annotations

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from transformations.expressions.parser import parse_expression
from transformations.masterdata.patterns import compile_name_pattern
from transformations.masterdata.schemas import SCHEMAS, Schema
from transformations.messages.errors import Invalid
from transformations.messages.hints import suggestion
from transformations.names import Names, quote
from transformations.options.formats import FORMAT_PARAMS, FormatParams, Join, check_join_keys, file_type_of
from transformations.options.parsing import Options, parse
from transformations.options.reading import Reading
from transformations.options.scalars import (
    CellValue,
    ColumnExpression,
    Condition,
    Count,
    CsvMark,
    Encoding,
    Expression,
    Name,
    Pattern,
)

SCRIPT_GROUP = "sdm.import_scripts"


def _target(name: str, info: ValidationInfo) -> str:
    schema: Schema | None = (info.context or {}).get("schema")
    if schema and name not in schema.columns:
        raise Invalid(
            f"{quote(name)} is not a column of {schema.label.lower()} lists. {suggestion(name, schema.columns)}"
        )
    return name


def _targets(given: str | list[str], info: ValidationInfo) -> list[str]:
    return [_target(name, info) for name in ([given] if isinstance(given, str) else given)]


def _over_targets(expression: str, info: ValidationInfo) -> str:
    columns = Names(info.context["schema"].columns if info.context else ())
    for name in parse_expression(expression).column_names():
        _target(columns.find(name) or name, info)
    return expression


def _name_pattern(pattern: str) -> str:
    compile_name_pattern(pattern)
    return pattern


Target = Annotated[str, AfterValidator(_target)]
Targets = Annotated[list[str] | str, AfterValidator(_targets)]


class ReaderParameters(Reading):
    """How a CSV file is read."""

    delimiter: CsvMark | None = Field(None, description="The column separator. Unset, it is detected.")
    encoding: Encoding | None = Field(None, description="Used if the file is not UTF-8. Unset, that is Windows-1252.")
    quotechar: CsvMark | None = Field(None, description='The character around values. Unset, it is ".')
    escapechar: CsvMark | None = Field(None, description="The character before a quote inside a value, such as \\.")

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        if self.delimiter and self.delimiter in (self.quotechar or '"', self.escapechar):
            raise Invalid("The delimiter must differ from the quote and escape characters.", "delimiter")
        return self


class Merge(Options):
    """How several files become one table."""

    how: Literal["append", "left", "right", "inner", "outer"] = Field(
        "append", description="Append the rows, or join them."
    )
    on: list[Name] = Field([], description="For a join: the key columns, named alike in all files.")
    left_on: list[Name] = Field([], description="The key columns of the earlier files, if the names differ.")
    right_on: list[Name] = Field([], description="The key columns of the later file, if the names differ.")

    @model_validator(mode="after")
    def _keys_fit(self) -> Self:
        if self.how != "append":
            check_join_keys(self.on, self.left_on, self.right_on)
        elif self.on or self.left_on or self.right_on:
            raise Invalid('Key columns belong to a join. Set "how" to left, right, inner or outer.', "how")
        return self

    @property
    def join(self) -> Join | None:
        return None if self.how == "append" else Join.model_validate(self.model_dump())


class Computed(Options):
    """A column and the expression that fills it."""

    column: Target = Field(description="The target column to set.")
    expression: Annotated[Expression, AfterValidator(_over_targets)] = Field(
        description="An expression over target columns."
    )


class LengthFilter(Options):
    """A range of lengths, ends included."""

    column: Target = Field(description="The target column to measure.")
    min: Count | None = Field(None, description="The shortest length that is kept.")
    max: Count | None = Field(None, description="The longest length that is kept.")

    @model_validator(mode="after")
    def _is_a_range(self) -> Self:
        if (self.min is None and self.max is None) or (self.max is not None and (self.min or 0) > self.max):
            raise Invalid('Give "min", "max" or both, with "min" not above "max".', "min")
        return self


class PatternFilter(Options):
    """A pattern to look for."""

    column: Target = Field(description="The target column to search.")
    pattern: Pattern = Field(description="A regular expression, in Python's syntax.")
    keep: bool = Field(False, description="Keeps only the rows where it is found, instead of dropping them.")


class CommonFunction(Options):
    """One function, as the only key of its object."""

    query: Annotated[Condition, AfterValidator(_over_targets)] | None = Field(
        None, description="Keeps the rows where this holds."
    )
    strip: Targets | None = Field(None, description="Removes white space from both ends of these columns.")
    drop_column: Targets | None = Field(None, description="Removes these columns.")
    remove_leading_zeros: Targets | None = Field(None, description="0042 becomes 42 in these columns; 0.5 stays.")
    remove_duplicated_rows: Targets | Literal[True] | None = Field(
        None, description="Keeps the first row of each key in these columns; true compares all columns."
    )
    set_default_order_unit: Name | None = Field(None, description="Fills empty order_units with this unit.")
    set_default_order_unit_to_sales_unit: bool | None = Field(
        None, description="Fills empty order_units from sales_units."
    )
    ensure_sales_unit_in_order_unit: bool | None = Field(
        None, description="Appends each sales unit that order_units lacks."
    )
    eval_expression: Computed | None = Field(None, description="Sets a column from an expression.")
    add_incremental_id: Target | None = Field(None, description="Numbers the rows 1, 2, 3… in this column.")
    filter_by_length: LengthFilter | None = Field(
        None, description="Keeps the rows whose value has a length in the range."
    )
    detect_chars: PatternFilter | None = Field(None, description="Drops the rows where a pattern is found.")

    @model_validator(mode="after")
    def _exactly_one(self, info: ValidationInfo) -> Self:
        if len(self.model_fields_set) != 1:
            raise Invalid("Give exactly one function for each entry, so that their order is clear.")
        if getattr(self, self.name) in (None, []):
            raise Invalid("This function needs its argument.", self.name)
        if "order_unit" in self.name:
            _target("order_units", info)
        return self

    @property
    def name(self) -> str:
        return next(iter(self.model_fields_set))


class TransformerConfig(Options):
    """How deliveries become a master data list."""

    file_name_patterns: list[Annotated[Name, AfterValidator(_name_pattern)]] = Field(
        [],
        description="The files to take from SFTP, one pattern for each: a name, with * or %Y%m%d, or re: and a regex.",
    )
    file_reader_kwargs: ReaderParameters = Field(
        default_factory=ReaderParameters, description="How a CSV file is read."
    )
    input_format: FormatParams | None = Field(None, description="An input format's params, for joined sheets or XML.")
    merge: Merge = Field(default_factory=Merge, description="How several files become one table.")
    script: Name | None = Field(None, description="The name of an import script that the operator installed.")
    query: Condition | None = Field(None, description="Keeps the rows where this holds, in the file's own columns.")
    columns: dict[Target, ColumnExpression] = Field(
        {}, description="For each target column: a column, a template such as {A} {B}, fixed 'text', or PASS."
    )
    replace_nan: dict[Target, CellValue] = Field(
        {}, description="For each target column, the value for its empty cells."
    )
    apply_common_functions: list[CommonFunction] = Field([], description="Run in order, on the target columns.")

    @field_validator("input_format", mode="wrap")
    @classmethod
    def _typed(cls, params: object, _: object) -> Any:
        return None if params is None else FORMAT_PARAMS[file_type_of(params)].model_validate(params)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.input_format and any(self.file_reader_kwargs.model_dump().values()):
            raise Invalid('With "input_format", set the separator and encoding there.', "file_reader_kwargs")
        if self.script:
            for key in ("input_format", "query", "columns", "replace_nan", "apply_common_functions"):
                if getattr(self, key):
                    raise Invalid("With a script, only the file name patterns and reader parameters may be set.", key)
            if self.merge.join:
                raise Invalid("The script merges the files.", "merge")
            if self.script not in installed_scripts():
                installed = (
                    suggestion(self.script, installed_scripts()) if installed_scripts() else "None is installed."
                )
                raise Invalid(f"There is no import script {quote(self.script)}. {installed}", "script")
        return self


def installed_scripts() -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {entry.name: entry for entry in entry_points(group=SCRIPT_GROUP)}


def parse_transformer(list_type: str, config: object) -> TransformerConfig:
    return parse(TransformerConfig, config, {"schema": SCHEMAS[list_type]})


class ListImport(Options):
    list_type: str
    config: TransformerConfig

    @field_validator("list_type")
    @classmethod
    def _known(cls, list_type: str) -> str:
        if list_type not in SCHEMAS:
            raise Invalid(f"There is no list type {quote(list_type)}. {suggestion(list_type, SCHEMAS)}")
        return list_type

    @field_validator("config", mode="plain")
    @classmethod
    def _for_its_schema(cls, config: object, info: ValidationInfo) -> Any:
        schema = SCHEMAS.get(info.data.get("list_type", ""))
        return TransformerConfig.model_validate(config, context={"schema": schema} if schema else None)
