"""A JSON file's lists of records, and which of them is read."""

from __future__ import annotations

from itertools import islice

from transformations.budget import reading
from transformations.context import Context
from transformations.messages.errors import Misfit, Refusal
from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.options.formats import JsonParams
from transformations.readers.cell_kinds import in_a_line
from transformations.readers.csv.reader import CsvFile
from transformations.readers.json_feed.columns import table_of, table_of_list
from transformations.readers.json_feed.cursor import NO_END
from transformations.readers.json_feed.decoding import TOP, Feed, RecordList, Records
from transformations.table.table import Table

OFFERED = 20


class JsonFile:
    """Keeps what it has parsed, so that trying many formats costs little."""

    def __init__(self, text: CsvFile) -> None:
        self.text = text
        self.feeds: dict[str, Feed] = {}
        self.tables: dict[tuple[str, str], Table] = {}

    def feed(self, encoding: str | None) -> Feed:
        text = self.text.text(encoding)
        if text.encoding not in self.feeds:
            self.feeds[text.encoding] = Feed(text.view)
        return self.feeds[text.encoding]

    def lists(self, params: JsonParams) -> dict[str, RecordList]:
        """Those that the params leave to choose from."""
        feed = self.feed(params.encoding)
        lists, is_named_lines = feed.lists, self.text.file.label.lower().endswith((".jsonl", ".ndjson"))
        expects_lines = params.records == TOP and TOP not in lists and any(params.columns)
        if feed.is_one_object and (is_named_lines or expects_lines):
            lists = {TOP: feed.lines}
        if params.records is None:
            return {path: each for path, each in lists.items() if not each.is_empty} or dict(islice(lists.items(), 1))
        if params.records not in lists:
            raise Misfit(Message("misfit.records", path=params.records))
        return {params.records: lists[params.records]}

    def path(self, params: JsonParams, context: Context) -> str:
        if not (lists := self.lists(params)):
            raise Refusal(Message("json_without_records"))
        if len(lists) == 1:
            return next(iter(lists))
        answers = []
        for path, found in islice(lists.items(), OFFERED):
            found.begin()
            some = next(found.records(NO_END))
            first = table_of([Records(some.numbers[:1], some.values[:1], 0)], "", context.limits).columns
            shows = [
                in_a_line(islice(first, 6)),
                in_a_line(each.text[0].as_py()[:40] for each in islice(first.values(), 6)),
            ]
            answers.append(Answer(path, Message("several_lists.one", path=path), shows))
        message = Message("several_lists", names=list(lists))
        context.report.ask(Question(message, "records", answers))
        raise Refusal(message)

    def table(self, params: JsonParams, path: str, context: Context) -> Table:
        if (key := (self.text.text(params.encoding).encoding, path)) not in self.tables:
            with reading(self.text.file.path, context.limits):
                feed, found = self.feed(params.encoding), self.lists(params)[path]
                self.tables[key] = table_of_list(feed, found, self.text.sheet, context.limits)
        return self.tables[key]
