"""Parses the expression language into a tree. Nothing here ever reaches Python's own evaluator."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from transformations.expressions.pattern import checked_pattern
from transformations.messages.errors import Invalid
from transformations.messages.hints import suggestion
from transformations.names import quote

LONGEST = 20_000
DEEPEST = 40
MOST_PARTS = 5_000
TOKEN = re.compile(
    r"""\s*(?:(?P<number>[0-9]+(?:\.[0-9]+)?|\.[0-9]+)|(?P<word>[^\W\d]\w*)|`(?P<name>[^`]+)`"""
    r"""|(?P<text>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|(?P<symbol>[=!<>]=|[-+*/<>()\[\],.&|~])|(?P<end>\Z))""",
    re.DOTALL,
)
KEYWORDS = {"and", "or", "not", "in", "if", "else"}
SPELLINGS = {"&": "and", "|": "or", "~": "not"}
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
FUNCTIONS = {"len": (1, 1), "lower": (1, 1), "upper": (1, 1), "strip": (1, 1), "round": (1, 2), "coalesce": (2, 100)}
TEXT_TESTS = ("contains", "startswith", "endswith")
METHODS = ("isna", "notna", "str.len", *(f"str.{name}" for name in TEXT_TESTS))
TESTS = {*COMPARISONS, *TEXT_TESTS, "and", "or", "not", "in", "isna"}
INSTEAD = {
    "isin": "Write column in ['a', 'b'].",
    **{f"str.{name}": f"Write {name}(column)." for name in ("lower", "upper", "strip")},
}


@dataclass(frozen=True)
class Node:
    """`kind` is column, text, number, sum, product, or an operator's or function's name."""

    kind: str
    children: tuple[Node, ...] = ()
    value: str = ""  # a name or a literal; in a sum or product, the operators in order

    @property
    def is_test(self) -> bool:
        return self.kind in TESTS

    @cached_property
    def parts(self) -> int:
        """How much there is to work out. The middle of a < b < c counts twice, and a list of literals once."""
        return 1 + sum(child.parts for child in (self.children[:1] if self.kind == "in" else self.children))

    def column_names(self) -> list[str]:
        return [self.value] if self.kind == "column" else [n for child in self.children for n in child.column_names()]


@dataclass(frozen=True)
class Token:
    kind: str
    text: str
    position: int


def parse_expression(text: str) -> Node:
    if len(text) > LONGEST:
        raise Invalid(f"An expression may have at most {LONGEST:,} characters.")
    parser = _Parser(list(_tokens(text)))
    tree = parser.choice()
    if parser.next.kind != "end":
        raise parser.unexpected("an operator or the end (put a name with spaces in `backticks`)")
    if tree.parts > MOST_PARTS:
        raise Invalid(f"An expression may have at most {MOST_PARTS:,} parts. Test many values with in [...].")
    return tree


def parse_test(text: str) -> Node:
    return _test(parse_expression(text))


def _test(node: Node) -> Node:
    if not node.is_test:
        raise Invalid("A test is needed here, such as Status == 'active'.")
    return node


def _membership(subject: Node, listed: list[Node]) -> Node:
    """An "in" node holds literals of one kind, which is its value; anything else is compared singly."""
    literals = {kind: [node for node in listed if node.kind == kind] for kind in ("text", "number")}
    tests = [Node("in", (subject, *nodes), kind) for kind, nodes in literals.items() if nodes]
    tests += [Node("==", (subject, node)) for node in listed if node.kind not in literals]
    return Node("or", tuple(tests)) if tests else Node("in", (subject,), "text")


def _tokens(text: str) -> Iterator[Token]:
    position = 0
    while found := TOKEN.match(text, position):
        kind = str(found.lastgroup)
        word, position = found[kind], found.end()
        if kind == "text":
            word = re.sub(r"""\\([\\'"])""", r"\1", word[1:-1])
        elif kind == "symbol" or (kind == "word" and word in KEYWORDS):
            kind, word = "symbol", SPELLINGS.get(word, word)
        yield Token(kind, word, found.start(str(found.lastgroup)) + 1)
        if kind == "end":
            return
    rest = text[position:].lstrip()
    hint = " A quote is not closed." if rest[0] in "'\"`" else ""
    if rest[0] == "=":
        named = text[:position].rstrip().endswith(("case", "na", "regex")) and ".str." in text
        hint = " Methods take one text and no options; (?i) in a regex ignores case." if named else " Compare with ==."
    raise Invalid(f"Cannot read {quote(rest)}, at character {len(text) - len(rest) + 1}.{hint}")


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens[::-1]
        self.depth = 0

    @property
    def next(self) -> Token:
        return self.tokens[-1]

    def take(self, *symbols: str) -> str | None:
        return self.tokens.pop().text if self.next.kind == "symbol" and self.next.text in symbols else None

    def expect(self, symbol: str) -> None:
        if not self.take(symbol):
            raise self.unexpected(quote(symbol))

    def unexpected(self, wanted: str) -> Invalid:
        found = "the expression ends" if self.next.kind == "end" else f"found {quote(self.next.text)}"
        return Invalid(f"Expected {wanted} at character {self.next.position}, but {found}.")

    def nested(self, rule: Callable[[], Node]) -> Node:
        self.depth += 1
        if self.depth > DEEPEST:
            raise Invalid(f"An expression may be nested at most {DEEPEST} deep.")
        node = rule()
        self.depth -= 1
        return node

    def choice(self) -> Node:
        value = self.disjunction()
        if not self.take("if"):
            return value
        test = _test(self.disjunction())
        self.expect("else")
        return Node("if", (test, value, self.nested(self.choice)))

    def disjunction(self) -> Node:
        return self.chain("or", ("or",), lambda: self.chain("and", ("and",), self.negation))

    def chain(self, kind: str, symbols: tuple[str, ...], operand: Callable[[], Node]) -> Node:
        operands, operators = [operand()], ""
        while symbol := self.take(*symbols):
            operators += symbol
            operands.append(operand())
        if len(operands) == 1:
            return operands[0]
        return Node(kind, tuple(map(_test, operands))) if kind in TESTS else Node(kind, tuple(operands), operators)

    def negation(self) -> Node:
        return Node("not", (_test(self.nested(self.negation)),)) if self.take("not") else self.comparison()

    def comparison(self) -> Node:
        left = self.sum()
        if negated := self.take("not", "in"):
            if negated == "not":
                self.expect("in")
            self.expect("[")
            member = _membership(left, self.arguments("]"))
            return Node("not", (member,)) if negated == "not" else member
        links = []
        while symbol := self.take(*COMPARISONS):
            right = self.sum()
            links.append(Node(symbol, (left, right)))
            left = right
        return left if not links else links[0] if len(links) == 1 else Node("and", tuple(links))

    def sum(self) -> Node:
        return self.chain("sum", ("+", "-"), lambda: self.chain("product", ("*", "/"), self.signed))

    def signed(self) -> Node:
        if self.take("-"):
            operand = self.nested(self.signed)
            if operand.kind == "number" and not operand.value.startswith("-"):
                return Node("number", value=f"-{operand.value}")
            return Node("sum", (Node("number", value="0"), operand), "-")
        node = self.atom()
        return self.method(node) if self.take(".") else node

    def atom(self) -> Node:
        if self.take("("):
            node = self.nested(self.choice)
            self.expect(")")
            return node
        if self.next.kind in ("symbol", "end"):
            raise self.unexpected("a column, a text or a number")
        token = self.tokens.pop()
        if token.kind == "word" and self.take("("):
            return self.function(token.text)
        return Node(token.kind if token.kind in ("text", "number") else "column", value=token.text)

    def arguments(self, closing: str) -> list[Node]:
        found = []
        while not self.take(closing):
            found.append(self.nested(self.choice))
            if not self.take(","):
                self.expect(closing)
                break
        return found

    def function(self, name: str) -> Node:
        if name not in FUNCTIONS:
            raise Invalid(f"There is no function {quote(name)}. {suggestion(name, FUNCTIONS)}")
        given = self.arguments(")")
        fewest, most = FUNCTIONS[name]
        if not fewest <= len(given) <= most:
            raise Invalid(f"{name}() takes {fewest if fewest == most else f'{fewest} to {most}'} argument(s).")
        if (
            name == "round"
            and len(given) == 2
            and not (given[1].kind == "number" and re.fullmatch(r"1[0-5]|\d", given[1].value))
        ):
            raise Invalid("The second argument of round() is a number of decimals from 0 to 15.")
        return Node(name, tuple(given))

    def method(self, subject: Node) -> Node:
        name = self.word()
        if name == "str" and self.take("."):
            name = f"str.{self.word()}"
        if name not in METHODS:
            advice = INSTEAD.get(name) or suggestion(name, METHODS)
            raise Invalid(f"{quote(name)} is not part of the expression language. {advice}")
        self.expect("(")
        given, kind = self.arguments(")"), name.removeprefix("str.")
        if [node.kind for node in given] != (["text"] if kind in TEXT_TESTS else []):
            raise Invalid(f".{name}() takes {'one text in quotes' if kind in TEXT_TESTS else 'no argument'}.")
        if kind == "contains":
            checked_pattern(given[0].value)
        if kind == "notna":
            return Node("not", (Node("isna", (subject,)),))
        return Node(kind, (subject,), given[0].value if given else "")

    def word(self) -> str:
        if self.next.kind != "word":
            raise self.unexpected("a method's name")
        return self.tokens.pop().text
