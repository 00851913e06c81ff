"""One look at a sample: its outline, the choices with every open one proposed, their format, and a preview."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field
from typing import Any

from transformations.context import Context
from transformations.limits import Limits
from transformations.messages.errors import ConfigError, Misfit, Refusal
from transformations.names import quote
from transformations.pipeline import run
from transformations.plan import InputFormat, Plan
from transformations.readers.file import InputFile
from transformations.readers.match import OpenFile
from transformations.ready_made import ready_made_formats
from transformations.suggest.formats import shown, table_format, xml_format
from transformations.suggest.formats.arrangement import arrange
from transformations.suggest.formats.choices import Choices
from transformations.suggest.formats.evidence import profile, propose_key
from transformations.suggest.formats.sheets import as_format, csv_view, workbook_views
from transformations.suggest.formats.xml_tree import outline

Json = dict[str, Any]


@dataclass
class Look:
    file_type: str
    choices: Choices
    sheets: list[Json] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)  # why some sheets are not among them
    tree: Json | None = None
    ready_made: Json | None = None  # the one that fits, whether or not it is chosen
    params: Json | None = None
    recognized_by: list[str] = field(default_factory=list)
    preview: Json | None = None
    problem: str = ""  # why these choices give no preview; other choices may

    def as_json(self) -> Json:
        return {**vars(self), "choices": self.choices.model_dump()}


def look_at(sample: InputFile, choices: Choices, limits: Limits, *, is_cut: bool = False) -> Look:
    """Raises Refusal only for a file that no choice could make readable."""
    with closing(OpenFile(sample, limits)) as file:
        look = Look(file.type, choices)
        try:
            (_look_at_xml if file.type == "xml" else _look_at_tables)(file, look, is_cut)
        except (Refusal, ConfigError) as error:
            if not (look.sheets or look.tree or isinstance(error, Misfit)):
                raise
            look.params, look.problem = None, str(error)
        return look


def first_that_fits(sample: InputFile, formats: Sequence[InputFormat], limits: Limits) -> str | None:
    """The name of the saved format that an upload of this file would be read with."""
    with closing(OpenFile(sample, limits)) as file:
        for input_format in formats:
            try:
                file.read(input_format, Context(limits))
            except Misfit:
                continue
            except Refusal:
                pass  # it fits, and would fail the file
            return input_format.name
    return None


def _look_at_tables(file: OpenFile, look: Look, is_cut: bool) -> None:
    if file.type == "csv":
        view, look.choices = csv_view(file, look.choices)
        views = [view]
    else:
        views, look.unreadable = workbook_views(file, look.choices)
        if not views:
            raise Refusal(look.unreadable[0] if look.unreadable else "The workbook is empty.")
    main = arrange(views, is_sample=is_cut)
    look.choices = look.choices.but(sheets=[view.choice for view in views])
    look.sheets = shown.grids(views)
    _settle_key(file, look, table_format.table_params(file, look.choices, views, main))
    params = table_format.table_params(file, look.choices, views, main)
    look.recognized_by = table_format.describe_recognition(params)
    _preview(file, look, params, with_places=True)


def _look_at_xml(file: OpenFile, look: Look, is_cut: bool) -> None:
    record = xml_format.Record(outline(file.file, file.limits), look.choices.xml)
    slug, ready = _ready_made(file)
    uses_ready = bool(ready) and look.choices.xml.ready_made != ""
    look.choices = look.choices.but(xml=record.choice.but(ready_made=slug if uses_ready else ""))
    look.tree = shown.tree(record)
    look.ready_made = {"slug": slug, "name": ready["name"]} if ready else None
    params = ready["params"] if uses_ready else record.params()
    look.recognized_by = [f"The layout of {ready['name']}."] if uses_ready else xml_format.describe_recognition(params)
    if uses_ready and look.choices.key is None:
        look.choices = look.choices.but(key=params.get("unique_columns", []))
    if record.sender and record.choice.only_this_sender:
        look.recognized_by.append(f"The sender {quote(record.sender.value)} in its header.")
    params = record.for_this_sender(params)
    _settle_key(file, look, params)
    # A thinned document has other line numbers than the supplier's.
    _preview(file, look, params, with_places=not is_cut)


def _ready_made(file: OpenFile) -> tuple[str, Json]:
    """A record's tag proves little, since anyone may call theirs Product: the format must find values too."""
    for slug, ready in ready_made_formats().items():
        params = ready["params"]
        listed = [column.get("name") for column in params["sources"][0].get("columns", []) if column]
        try:
            columns = profile(file.read(as_format(file, params), Context(file.limits)))
        except Refusal:
            continue
        if sum(1 for name in listed if name in columns and columns[name].filled) >= 3:
            return slug, ready
    return "", {}


def _settle_key(file: OpenFile, look: Look, params: Json) -> None:
    """A key whose column is gone is forgotten."""
    columns, key = profile(file.read(as_format(file, params), Context(file.limits))), look.choices.key
    key = propose_key(columns) if key is None else [name for name in dict.fromkeys(key) if name in columns]
    look.choices = look.choices.but(key=key)


def _preview(file: OpenFile, look: Look, params: Json, *, with_places: bool) -> None:
    look.params = {option: value for option, value in params.items() if option != "unique_columns"}
    if look.choices.key:
        look.params["unique_columns"] = look.choices.key
    result = run([file.file], Plan(formats=[as_format(file, look.params)], must_fit=True), limits=file.limits)
    look.preview = {"counts": asdict(result.report.rows), **shown.preview(result, with_places=with_places)}
