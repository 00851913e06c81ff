"""Options of XML input formats."""

from __future__ import annotations

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from transformations.expressions.xml_path import parse_path
from transformations.messages.errors import Invalid
from transformations.messages.message import Message
from transformations.options.formats import (
    DropDuplicated,
    IsUpdate,
    OptionalJoin,
    UniqueColumns,
    check_columns,
    check_pivot,
)
from transformations.options.parsing import Options
from transformations.options.reading import ArchiveReading, TextReading, ValueReading
from transformations.options.scalars import Name

RemoveNamespaces = Annotated[bool, Field(description="Changes nothing: tags always match in any namespace.")]


def _column_path(tags: list[str | None]) -> list[str | None]:
    parse_path(tags)
    return tags


def _inner_path(tags: list[str | None]) -> list[str | None]:
    if parse_path(tags).further:
        raise Invalid(Message("xml_option.sum"), len(tags) - 1)
    if parse_path(tags).leaves_record:
        raise Invalid(Message("xml_option.leaves_record"), 0)
    return tags


def _root_path(tags: list[str | None]) -> list[str | None]:
    path = parse_path(tags)
    if path.climbs:
        raise Invalid(Message("xml_option.root_climbs"), 0)
    if path.attribute is not None or not path.tags or path.further:
        raise Invalid(Message("xml_option.root_end"), len(tags) - 1)
    return tags


Tags = Annotated[list[str | None], Field(min_length=1)]
ColumnPath = Annotated[Tags, AfterValidator(_column_path)]
InnerPath = Annotated[Tags, AfterValidator(_inner_path)]


class XmlColumn(Options):
    """One value of a record, or repeated elements whose names and values become columns."""

    path: ColumnPath = Field(
        description="The tags from the record to the value: PRICE[@type='net'], @id, .. for the parent, / for the top."
    )
    name: Name | None = Field(None, description="The column's name. Unset, it is made from the path.")
    repeat: Literal["join", "first", "rows"] = Field(
        "join", description="With several values: join them with |, take the first, or make a row for each."
    )
    per: Name | None = Field(
        None, description="A tag of the path. The joined values have exactly one place for each such element."
    )
    otherwise: list[ColumnPath] = Field(
        [], description="Paths to try in turn if there is no value. They start at the element of per, or at the record."
    )
    values: dict[str, str] = Field({}, description="Replaces each of these codes. Any other then gives an empty cell.")
    name_from: InnerPath | None = Field(None, description="For a pivot, the tags from that element to the name.")
    value_from: InnerPath | None = Field(
        None, description="For a pivot, the tags from that element to the value; . is the element itself."
    )
    name_prefix: str = Field("", description="For a pivot, the text before each column's name.")
    required: bool = Field(True, description="When off, there is no notice if no record has this path.")
    identifies: bool = Field(False, description="The format fits only a file in which some record has this path.")

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        check_pivot(self.name, self.name_from, self.value_from)
        if self.value_from is not None and self.name_from is None:
            raise Invalid(Message("xml_option.value_from"), "value_from")
        path = parse_path(self.path)
        if self.name_from is not None and (path.leaves_record or path.attribute is not None):
            raise Invalid(Message("xml_option.pivot_path"), "path")
        if self.repeat == "rows" and (self.name_from is not None or path.leaves_record):
            raise Invalid(Message("xml_option.repeat_rows"), "repeat")
        if self.picks and (self.name_from is not None or (self.repeat == "rows" and not self.per)):
            raise Invalid(Message("xml_option.picks"), "path")
        if self.per and (path.leaves_record or not 0 < path.depth_of(self.per) <= len(path.tags) - bool(path.further)):
            raise Invalid(Message("xml_option.per", name=self.per), "per")
        if self.name_prefix and self.name_from is None:
            raise Invalid(Message("xml_option.name_prefix"), "name_prefix")
        return self

    @property
    def picks(self) -> bool:
        return bool(self.per or self.otherwise or self.values or parse_path(self.path).further)


class XmlSource(Options):
    """One kind of record in the document."""

    root_paths: list[Annotated[Tags, AfterValidator(_root_path)]] = Field(
        min_length=1, description="Tags that end at the record element, at any depth unless / comes first."
    )
    columns: list[XmlColumn | None] = Field(
        [None], min_length=1, description="The values to take, in order. null takes all the others."
    )
    join: OptionalJoin = None
    drop_duplicated_columns: DropDuplicated = False
    exclude: list[InnerPath] = Field([], description="Paths that the null column leaves out.")
    name_mode: Literal["path", "last"] = Field("path", description="Name columns by their whole path, or its last tag.")
    name_separator: str = Field("/", description="Stands between the tags in a column's name.")
    remove_ns: RemoveNamespaces = True

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        check_columns(self.columns, join=self.join)
        return self


class XmlParams(ArchiveReading, ValueReading, TextReading):
    """An XML input format."""

    sources: list[XmlSource] = Field(min_length=1, description="The kinds of record to read, in order.")
    unique_columns: UniqueColumns = []
    is_update: IsUpdate = False
    short_tags: dict[str, str] = Field(
        {}, description="A second spelling for each tag. It is used for a file whose document element is spelt so."
    )
    remove_ns: RemoveNamespaces = True
