"""HTML's names for characters in XML."""

import random

from tests.engine.helpers import convert, refusal, rows
from transformations.readers.xml.entities import HtmlEntities

FORMAT = {"sources": [{"root_paths": [["item"]]}]}


def test_names_are_read_in_text_and_attributes_but_not_in_cdata():
    feed = '<r><item n="&euro;"><a>Caf&eacute;&nbsp;&amp;eacute; &LT;</a><b><![CDATA[&eacute;]]></b></item></r>'
    assert sorted(rows(convert(feed, FORMAT))[1]) == ["&eacute;", "Café\u00a0&eacute; <", "€"]


def test_the_documents_own_declaration_goes_first():
    assert rows(convert('<!DOCTYPE r [<!ENTITY reg "Region">]><r><item><a>&reg;</a></item></r>', FORMAT))[1] == [
        "Region"
    ]


def test_an_unknown_name_is_refused_by_its_line():
    assert "line 2" in refusal("<r>\n<item><a>&nonsense;</a></item></r>", FORMAT)


def test_it_does_not_matter_where_the_chunks_end():
    chance = random.Random(1)
    pieces = [b"&eacute;", b"&amp;", b"<![CDATA[", b"]]>", b"<!--", b" -->", b"<a>", b"]", b"x", b"&"]
    for _ in range(2000):
        data = b"".join(chance.choices(pieces, k=12))
        size, entities = chance.randint(1, 9), HtmlEntities()
        parts = [entities.numbered(data[n : n + size], is_last=False) for n in range(0, len(data), size)]
        assert b"".join(parts) + entities.numbered(b"", is_last=True) == HtmlEntities().numbered(data, is_last=True)
