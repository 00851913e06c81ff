"""Parses the expression language into a tree. Nothing here ever reaches Python's own evaluator."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from transformations.expressions.pattern import checked_pattern
from transformations.expressions.tokens import Token, tokens
from transformations.messages.errors import Invalid
from transformations.messages.hints import suggestion
from transformations.messages.message import Message

LONGEST = 20_000
DEEPEST = 40
MOST_PARTS = 5_000
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
FUNCTIONS = {
    **dict.fromkeys(("len", "lower", "upper", "strip", "strip_zeros"), (1, 1)),
    "round": (1, 2),
    "coalesce": (2, 100),
    "union": (2, 2),
    "row_number": (0, 0),
}
TEXT_TESTS = ("contains", "startswith", "endswith")
METHODS = ("isna", "notna", "str.len", *(f"str.{name}" for name in TEXT_TESTS))
TESTS = {*COMPARISONS, *TEXT_TESTS, "and", "or", "not", "in", "isna"}
INSTEAD = {
    "isin": "column in ['a', 'b']",
    **{f"str.{name}": f"{name}(column)" for name in ("lower", "upper", "strip")},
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

    def has(self, kind: str) -> bool:
        return self.kind == kind or any(child.has(kind) for child in self.children)

    def column_names(self) -> list[str]:
        return [self.value] if self.kind == "column" else [n for child in self.children for n in child.column_names()]


def parse_expression(text: str) -> Node:
    if len(text) > LONGEST:
        raise Invalid(Message("expression.too_long", most=LONGEST))
    parser = _Parser(list(tokens(text)))
    tree = parser.choice()
    if parser.next.kind != "end":
        raise parser.unexpected(Message("expression.operator"))
    if tree.parts > MOST_PARTS:
        raise Invalid(Message("expression.too_many_parts", most=MOST_PARTS))
    return tree


def parse_test(text: str) -> Node:
    return _test(parse_expression(text))


def _test(node: Node) -> Node:
    if not node.is_test:
        raise Invalid(Message("expression.not_a_test"))
    return node


def _membership(subject: Node, listed: list[Node]) -> Node:
    """An "in" node holds literals of one kind, which is its value; anything else is compared singly."""
    literals = {kind: [node for node in listed if node.kind == kind] for kind in ("text", "number")}
    tests = [Node("in", (subject, *nodes), kind) for kind, nodes in literals.items() if nodes]
    tests += [Node("==", (subject, node)) for node in listed if node.kind not in literals]
    return Node("or", tuple(tests)) if tests else Node("in", (subject,), "text")


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens[::-1]
        self.depth = 0
        self.caller = ""  # the function, or "in", whose arguments are being read

    @property
    def next(self) -> Token:
        return self.tokens[-1]

    def take(self, *symbols: str) -> str | None:
        return self.tokens.pop().text if self.next.kind == "symbol" and self.next.text in symbols else None

    def expect(self, symbol: str) -> None:
        if not self.take(symbol):
            raise self.unexpected(Message("expression.symbol", symbol=symbol))

    def unexpected(self, wanted: Message) -> Invalid:
        key = "expression.unexpected_end" if self.next.kind == "end" else "expression.unexpected"
        return Invalid(Message(key, wanted=wanted, position=self.next.position, found=self.next.text))

    def nested(self, rule: Callable[[], Node]) -> Node:
        self.depth += 1
        if self.depth > DEEPEST:
            raise Invalid(Message("expression.too_deep", most=DEEPEST))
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
            raise self.unexpected(Message("expression.operand"))
        self.check_for_decimal_comma()
        token = self.tokens.pop()
        if token.kind == "word" and self.take("("):
            return self.function(token.text)
        return Node(token.kind if token.kind in ("text", "number") else "column", value=token.text)

    def check_for_decimal_comma(self) -> None:
        """`round(price * 1,15)` would be the price, rounded to 15 decimals. Nobody multiplies by 1 or 0."""
        if len(self.tokens) < 3 or self.caller == "in":
            return
        whole, comma, fraction = self.tokens[:-4:-1]
        if (whole.kind, comma.kind, comma.text, fraction.kind) != ("number", "symbol", ",", "number"):
            return
        is_tight = whole.text.isdecimal() and fraction.position == whole.position + len(whole.text) + 1
        may_be_decimals = self.caller == "round" and whole.text not in ("0", "1")
        if is_tight and not may_be_decimals:
            raise Invalid(Message("expression.decimal_comma", whole=whole.text, fraction=fraction.text))

    def arguments(self, closing: str, caller: str = "in") -> list[Node]:
        found, outer, self.caller = [], self.caller, caller
        while not self.take(closing):
            found.append(self.nested(self.choice))
            if not self.take(","):
                self.expect(closing)
                break
        self.caller = outer
        return found

    def function(self, name: str) -> Node:
        if name not in FUNCTIONS:
            raise Invalid(Message("expression.no_function", name=name, suggestion=suggestion(name, FUNCTIONS)))
        given = self.arguments(")", name)
        fewest, most = FUNCTIONS[name]
        if not fewest <= len(given) <= most:
            key = "expression.arguments" if fewest == most else "expression.argument_range"
            raise Invalid(Message(key, name=name, count=most, fewest=fewest, most=most))
        if (
            name == "round"
            and len(given) == 2
            and not (given[1].kind == "number" and re.fullmatch(r"1[0-5]|\d", given[1].value))
        ):
            raise Invalid(Message("expression.decimals"))
        return Node(name, tuple(given))

    def method(self, subject: Node) -> Node:
        name = self.word()
        if name == "str" and self.take("."):
            name = f"str.{self.word()}"
        if name not in METHODS:
            advice = (
                Message("expression.write", spelling=INSTEAD[name]) if name in INSTEAD else suggestion(name, METHODS)
            )
            raise Invalid(Message("expression.no_method", name=name, suggestion=advice))
        self.expect("(")
        given, kind = self.arguments(")"), name.removeprefix("str.")
        if [node.kind for node in given] != (["text"] if kind in TEXT_TESTS else []):
            raise Invalid(
                Message("expression.takes_text" if kind in TEXT_TESTS else "expression.takes_nothing", name=name)
            )
        if kind == "contains":
            checked_pattern(given[0].value)
        if kind == "notna":
            return Node("not", (Node("isna", (subject,)),))
        return Node(kind, (subject,), given[0].value if given else "")

    def word(self) -> str:
        if self.next.kind != "word":
            raise self.unexpected(Message("expression.method"))
        return self.tokens.pop().text
