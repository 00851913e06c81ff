"""An update may change a text without all that a description is made of. Such a change cannot be applied."""

from __future__ import annotations

import numpy as np

from transformations.readers.datanorm.articles import Articles
from transformations.readers.datanorm.records import Files, Records
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.supplied import is_among, positions


def without_articles(files: Files, articles: Articles, earlier: dict[str, Text] | None) -> Records:
    """The first record of each long text that articles outside the delivery use, as far as that is known."""
    texts, cells = files.of("T"), articles.cells
    texts = texts.only(positions(texts[2], texts[2]) == np.arange(len(texts)))
    if earlier is None:
        inserts = files.of("D")
        return texts.only(~is_among(texts[2], cells["text_key"], *(inserts[at] for at in (5, 6, 9, 10))))
    restated = arrays.kept(cells["sku"], arrays.filled(cells["text_key"]) | articles.has_mode("delete"))
    return texts.only(is_among(texts[2], arrays.kept(earlier["text_key"], ~is_among(earlier["sku"], restated))))


def partly_described(articles: Articles, earlier_key: Text, is_known: Mask) -> Mask:
    """Changed articles whose dimension text would take the place of a long text that is not in the delivery."""
    cells = articles.cells
    had_text = ~arrays.filled(cells["text_key"]) & (arrays.filled(earlier_key) | ~is_known)
    lacks_text = had_text | arrays.filled(cells["missing_text"])
    return articles.has_mode("update") & arrays.filled(cells["dimension_text"]) & lacks_text
