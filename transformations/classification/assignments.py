"""Articles with the categories that they were given, so that the next file gets the same."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.classification.examples import Examples, folded
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text
from transformations.table.keys import group_codes
from transformations.table.row_groups import open_parquet, write_arrow
from transformations.table.row_set import RowSet
from transformations.table.supplied import is_among, positions

SCHEMA = pa.schema(
    {"job": pa.int64(), "id": pa.int64(), "article": pa.string(), "text": pa.string(), "category": pa.string()}
)


@dataclass(frozen=True)
class Assignments:
    """The newest first. `id` is the row's in its job, and `article` its key, or empty where rows have none."""

    rows: pa.Table

    @classmethod
    def of(cls, ids: Index, articles: Text, texts: Text, categories: Text | None = None) -> Assignments:
        categories = arrays.repeated("", len(ids)) if categories is None else categories
        return cls(pa.table([np.zeros(len(ids), np.int64), ids, articles, texts, categories], schema=SCHEMA))

    @classmethod
    def together(cls, parts: Iterable[Assignments] = ()) -> Assignments:
        return cls(pa.concat_tables([SCHEMA.empty_table(), *(part.rows for part in parts)]))

    @classmethod
    def unpack(cls, packed: bytes | memoryview, *, with_articles: bool = True) -> Assignments:
        """One supplier's keys say nothing about another's articles."""
        found = cls(open_parquet(pa.BufferReader(bytes(packed))).read(use_threads=False).cast(SCHEMA))
        return found if with_articles else found._with("article", "")

    def pack(self, job: int) -> bytes:
        write_arrow(self._with("job", job).rows, packed := BytesIO())
        return packed.getvalue()

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def ids(self) -> RowSet:
        return RowSet.of(self.numbers("id"))

    @property
    def articles(self) -> Text:
        return self.rows["article"]

    @property
    def texts(self) -> Text:
        return self.rows["text"]

    @property
    def categories(self) -> Text:
        return self.rows["category"]

    def keep(self, mask: Mask) -> Assignments:
        return Assignments(self.rows.filter(pa.array(mask)))

    def once_for_each_row(self) -> Assignments:
        """Of what was said about one row of one job, only the newest counts."""
        return self.keep(self._firsts([arrays.as_text(self.numbers(name)) for name in ("job", "id")]))

    def given(self, rows: RowSet, category: str) -> Assignments:
        return self.keep(np.isin(self.numbers("id"), rows.ids))._with("category", category)

    def without(self, others: Assignments) -> Assignments:
        """Each article with its text once, unless the others have it."""
        own, theirs = (arrays.joined(each.articles, each.texts, separator="\x1e") for each in (self, others))
        return self.keep(~is_among(own, theirs) & self._firsts([own]))

    def has(self, articles: Text, texts: Text) -> Mask:
        by_key = arrays.filled(articles) & is_among(articles, self.articles)
        return by_key | is_among(folded(texts), self._folded)

    def of_articles(self, articles: Text) -> Text:
        """Each one's category, or an empty cell."""
        found = np.where(arrays.filled(articles), positions(articles, self.articles), -1)
        return arrays.taken(self.categories, found)

    def of_texts(self, texts: Text) -> Text:
        found = np.where(arrays.filled(texts), positions(folded(texts), self._folded), -1)
        return arrays.taken(self._unanimous, found)

    def as_examples(self) -> Examples:
        newest = self.keep(self._firsts([self.articles]) | ~arrays.filled(self.articles))
        return Examples(newest.texts, newest.categories)

    @cached_property
    def _folded(self) -> Text:
        return folded(self.texts)

    @cached_property
    def _unanimous(self) -> Text:
        """A text such as “Adapter”, which got several categories in one job, tells nothing about a further article."""
        first, jobs, categories = positions(self._folded, self._folded), self.numbers("job"), self.categories
        differs = (jobs == jobs[first]) & arrays.as_mask(pc.not_equal(categories, categories.take(first)))
        return pc.if_else(pa.array(np.isin(np.arange(len(self)), first[differs])), "", categories)

    def numbers(self, name: str) -> Index:
        return arrays.as_index(self.rows[name])

    def _firsts(self, columns: Sequence[Text]) -> Mask:
        mask = np.zeros(len(self), bool)
        if len(self):
            mask[np.unique(group_codes(list(columns), len(self)), return_index=True)[1]] = True
        return mask

    def _with(self, name: str, value: object) -> Assignments:
        column = pa.repeat(pa.scalar(value, SCHEMA.field(name).type), len(self))
        return Assignments(self.rows.set_column(SCHEMA.get_field_index(name), name, column))
