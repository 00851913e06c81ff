"""One look at a sample: its outline, the choices with every open one proposed, their format, and a preview."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from dataclasses import asdict, dataclass, field
from functools import reduce
from typing import Any

from transformations.context import Context
from transformations.input_file import InputFile
from transformations.limits import Limits
from transformations.messages.errors import ConfigError, Misfit, Refusal
from transformations.messages.message import Message
from transformations.options.answers import GivenAnswer
from transformations.options.file_types import FILE_TYPES
from transformations.options.keeping import with_answer
from transformations.options.reading import Reading
from transformations.pipeline import run
from transformations.plan import Delivery, InputFormat, Plan
from transformations.readers.archives.choice import unpacked
from transformations.readers.csv.fixed_width import first_lines
from transformations.readers.datanorm.sets import gathered
from transformations.readers.file import ARCHIVE, is_archive
from transformations.readers.first_row import settle_first_row
from transformations.readers.match import OpenFile, fitting
from transformations.readers.standard import StandardReader
from transformations.ready_made import ready_made_formats
from transformations.suggest.formats import shown, table_format, xml_format
from transformations.suggest.formats.arrangement import arrange, details_left_out
from transformations.suggest.formats.choices import Choices
from transformations.suggest.formats.evidence import profile, propose_key
from transformations.suggest.formats.json_view import json_view
from transformations.suggest.formats.sheets import as_format, csv_view, workbook_views
from transformations.suggest.formats.xml_tree import outline

Json = dict[str, Any]
SHOWN_LINES = 10
BMECAT = {"slug": "bmecat", "name": "BMEcat"}
AS_IT_IS = GivenAnswer(option="garbled_text", value="keep")


@dataclass
class Look:
    file_type: str
    choices: Choices
    sheets: list[Json] = field(default_factory=list)
    unreadable: list[Message] = field(default_factory=list)  # why some sheets are not among them
    lines: list[str] = field(default_factory=list)  # of a text file, on which fixed widths are drawn
    tree: Json | None = None
    is_standard: bool = False  # it then has neither sheets nor a tree
    ready_made: Json | None = None  # the one that fits, whether or not it is chosen
    params: Json | None = None
    recognized_by: list[Message] = field(default_factory=list)
    preview: Json | None = None
    questions: list[Json] = field(default_factory=list)  # answered through `choices.answers`
    problem: str = ""  # why these choices give no preview; other choices may

    def as_json(self) -> Json:
        return {**vars(self), "choices": self.choices.model_dump()}


def look_at(
    sample: InputFile, choices: Choices, limits: Limits, *, is_cut: bool = False, for_list: bool = False
) -> Look:
    """Raises Refusal only for a file that no choice could make readable.

    `for_list` proposes no key, since a list has its own. The params then serve as its "input_format".
    """
    if for_list and choices.key is None:
        choices = choices.but(key=[])
    context = Context(limits, answers=choices.answers)
    with ExitStack() as stack:
        try:
            file = stack.enter_context(_opened(sample, (), context))
        except Refusal as refusal:
            if not (questions := context.report.questions):
                raise
            return Look(ARCHIVE, choices, questions=[each.as_json() for each in questions], problem=refusal.message)
        look = Look(file.type, choices)
        try:
            LOOKS.get(file.type, _look_at_standard)(file, look, is_cut)
        except (Refusal, ConfigError) as error:
            if isinstance(error, Refusal):
                look.questions = [question.as_json() for question in error.questions]
            if not (look.sheets or look.tree or look.questions or isinstance(error, Misfit)):
                raise
            look.params, look.problem = None, error.message if isinstance(error, Refusal) else str(error)
        return look


def first_that_fits(sample: InputFile, formats: Sequence[InputFormat], limits: Limits) -> str | None:
    """The saved format that would take this file before a new one. One that has lost columns would not."""
    with suppress(Refusal), _opened(sample, formats, Context(limits)) as file:
        return next((each.name for each, fit in fitting(file.judge(formats, Context(limits))) if fit.is_exact), None)
    return None


@contextmanager
def _opened(sample: InputFile, formats: Sequence[InputFormat], context: Context) -> Iterator[OpenFile]:
    chosen = unpacked(sample, Delivery(formats), context) if is_archive(sample) else nullcontext([sample])
    with chosen as files, closing(OpenFile(gathered(files, context.limits)[0], context.limits)) as file:
        yield file


def _look_at_tables(file: OpenFile, look: Look, is_cut: bool) -> None:
    if file.type != "excel":
        if file.type == "csv":
            look.lines = first_lines(file.csv.head(look.choices.encoding, None).data)[:SHOWN_LINES]
        view, look.choices = (csv_view if file.type == "csv" else json_view)(file, look.choices)
        views = [view]
    else:
        views, look.unreadable = workbook_views(file, look.choices)
        if not views:
            raise Refusal(look.unreadable[0] if look.unreadable else Message("workbook_is_empty"))
    main = arrange(views, is_sample=is_cut)
    look.choices = look.choices.but(sheets=[view.choice for view in views])
    look.sheets = shown.grids(views)
    # The names that a format lists prove its header, so a doubt about that must be settled before they are listed.
    context = Context(file.limits, answers=look.choices.answers)
    for view in views:
        if view.choice.use != "skip" and view.choice.header_rows == 1 and not (view.choice.transpose or view.has_names):
            context.read_as(view.choice.name, context.answered(Reading.model_construct()))
            settle_first_row(view.table, view.choice.name, context)
    if doubts := context.report.questions:
        look.questions, look.problem = [doubt.as_json() for doubt in doubts], doubts[0].message
        return
    # A key that repeats in a joined sheet is still the key, and its repeats are then rejected.
    unjoined = [view for view in views if view.choice.use != "join" or look.choices.key is not None]
    _settle_key(file, look, table_format.table_params(file, look.choices, unjoined, main))
    params = table_format.table_params(file, look.choices, views, main)
    look.recognized_by = table_format.describe_recognition(params)
    _preview(file, look, params, with_places=True)
    if look.preview:
        look.preview["notices"][:0] = details_left_out(views)


def _look_at_xml(file: OpenFile, look: Look, is_cut: bool) -> None:
    record = xml_format.Record(outline(file.file, file.limits), look.choices.xml)
    slug, ready = _ready_made(file)
    uses_ready = bool(ready) and look.choices.xml.ready_made != ""
    look.choices = look.choices.but(xml=record.choice.but(ready_made=slug if uses_ready else ""))
    look.tree = shown.tree(record)
    look.ready_made = {"slug": slug, "name": ready["name"]} if ready else None
    params = ready["params"] if uses_ready else record.params()
    standard = [Message("known_by.standard", name=ready["name"])] if uses_ready else []
    look.recognized_by = standard or xml_format.describe_recognition(params)
    if uses_ready and look.choices.key is None:
        # GDSN repeats an item at each packaging level and in each hierarchy, whatever one sample shows.
        look.choices = look.choices.but(key=params.get("unique_columns", [] if slug == "gs1-gdsn" else None))
    if record.sender and record.choice.only_this_sender:
        look.recognized_by.append(Message("known_by.sender", name=record.sender.value))
    params = record.for_this_sender(params)
    _settle_key(file, look, params)
    # A thinned document has other line numbers than the supplier's.
    _preview(file, look, params, with_places=not is_cut)


def _look_at_standard(file: OpenFile, look: Look, is_cut: bool) -> None:
    """For a type of file that leaves nothing to choose but its key and the answers to its questions."""
    look.is_standard = not look.tree
    look.recognized_by = [Message("known_by.standard", name=FILE_TYPES[file.type].label)]
    params: Json = {}
    if isinstance(reader := file.reader(file.type), StandardReader):
        params = dict(reader.plain_params)
        # An answer is about this supplier's files, and the format would otherwise take everyone's.
        if reader.sender and (look.choices.xml.only_this_sender if look.tree else look.choices.answers):
            params["sender"] = reader.sender
            look.recognized_by.append(Message("known_by.sender", name=reader.sender))
        if look.choices.key is None:  # an update may delete an article and bring it anew
            look.choices = look.choices.but(key=[])
    _settle_key(file, look, params)
    _preview(file, look, params, with_places=not is_cut)


def _look_at_bmecat(file: OpenFile, look: Look, is_cut: bool) -> None:
    """Its own reader is proposed, and the user may still choose elements as in any XML file."""
    if look.choices.xml.ready_made == "":
        look.file_type = file.type = "xml"
        try:
            _look_at_xml(file, look, is_cut)
        finally:
            look.ready_made = BMECAT
        return
    record = xml_format.Record(outline(file.file, file.limits), look.choices.xml)
    look.choices = look.choices.but(xml=record.choice.but(ready_made=BMECAT["slug"]))
    look.tree, look.ready_made = shown.tree(record), BMECAT
    _look_at_standard(file, look, is_cut)


LOOKS = {
    "excel": _look_at_tables,
    "csv": _look_at_tables,
    "json": _look_at_tables,
    "xml": _look_at_xml,
    "bmecat": _look_at_bmecat,
}


def _ready_made(file: OpenFile) -> tuple[str, Json]:
    """A record's tag proves little, since anyone may call theirs Product: the format must find values too."""
    formats = {slug: ready for slug, ready in ready_made_formats().items() if ready["file_type"] == "xml"}
    judged = file.judge([as_format(file, ready["params"]) for ready in formats.values()], Context(file.limits))
    for (slug, ready), (input_format, fit) in zip(formats.items(), judged, strict=True):
        if not fit.fits:
            continue
        params = ready["params"]
        listed = [column.get("name") for column in params["sources"][0].get("columns", []) if column]
        try:
            columns = profile(file.read_fitting(input_format.params, Context(file.limits, answers=[AS_IT_IS])))
        except Refusal:
            continue
        if sum(1 for name in listed if name in columns and columns[name].filled) >= 3:
            return slug, ready
    return "", {}


def _answered(params: Json, choices: Choices) -> Json:
    """An answer about a sheet that is not read any more has no say about the others."""
    read = {"", *(sheet["name"] for sheet in params.get("sheets", ()) if sheet.get("load", True))}
    return reduce(with_answer, [answer for answer in choices.answers if answer.part in read], params)


def _settle_key(file: OpenFile, look: Look, params: Json) -> None:
    """A key whose column is gone is forgotten."""
    context, key = Context(file.limits), look.choices.key
    try:
        columns = profile(file.read(as_format(file, _answered(params, look.choices)), context))
    except Refusal as refusal:
        refusal.complete(context.report)
        raise
    key = propose_key(columns) if key is None else [name for name in dict.fromkeys(key) if name in columns]
    look.choices = look.choices.but(key=key)


def _preview(file: OpenFile, look: Look, params: Json, *, with_places: bool) -> None:
    params = _answered(params, look.choices)
    look.params = {option: value for option, value in params.items() if option != "unique_columns"}
    if look.choices.key:
        look.params["unique_columns"] = look.choices.key
    result = run([file.file], Plan(formats=[as_format(file, look.params)], must_fit=True), limits=file.limits)
    look.questions = [question.as_json() for question in result.report.questions]
    look.preview = {"counts": asdict(result.report.rows), **shown.preview(result, with_places=with_places)}
