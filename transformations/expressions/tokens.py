"""Splits an expression into its names, literals and signs, and spells names and texts so that they read back."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from transformations.messages.errors import Invalid
from transformations.messages.message import Message

TOKEN = re.compile(
    r"""\s*(?:(?P<number>[0-9]+(?:\.[0-9]+)?|\.[0-9]+)|(?P<word>[^\W\d]\w*)|`(?P<name>(?:[^`]|``)+)`"""
    r"""|(?P<text>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|(?P<symbol>[=!<>]=|[-+*/<>()\[\],.&|~])|(?P<end>\Z))""",
    re.DOTALL,
)
KEYWORDS = {"and", "or", "not", "in", "if", "else"}
SPELLINGS = {"&": "and", "|": "or", "~": "not"}


@dataclass(frozen=True)
class Token:
    kind: str
    text: str
    position: int


def tokens(text: str) -> Iterator[Token]:
    position = 0
    while found := TOKEN.match(text, position):
        kind = str(found.lastgroup)
        word, position = found[kind], found.end()
        if kind == "text":
            word = re.sub(r"""\\([\\'"])""", r"\1", word[1:-1])
        elif kind == "name":
            word = word.replace("``", "`")
        elif kind == "symbol" or (kind == "word" and word in KEYWORDS):
            kind, word = "symbol", SPELLINGS.get(word, word)
        yield Token(kind, word, found.start(str(found.lastgroup)) + 1)
        if kind == "end":
            return
    rest = text[position:].lstrip()
    key = "expression.open_quote" if rest[0] in "'\"`" else "expression.unreadable"
    if rest[0] == "=":
        named = text[:position].rstrip().endswith(("case", "na", "regex")) and ".str." in text
        key = "expression.method_option" if named else "expression.single_equals"
    raise Invalid(Message(key, rest=rest, position=len(text) - len(rest) + 1))


def spelt_name(name: str) -> str:
    return name if re.fullmatch(r"[^\W\d]\w*", name) and name not in KEYWORDS else f"`{name.replace('`', '``')}`"


def spelt_text(text: str) -> str:
    return "'" + re.sub(r"([\\'])", r"\\\1", text) + "'"
