"""What the readers of trade standards share."""

from __future__ import annotations

import re
from abc import abstractmethod
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, ClassVar

from transformations.context import Context
from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.names import fold
from transformations.options.steps import MappingStep
from transformations.readers.fit import Fit
from transformations.readers.format_reader import FormatReader
from transformations.table.arrays import Text
from transformations.table.supplied import NOTED, SUPPLIED
from transformations.table.table import Table
from transformations.values.decimals import EXACT, written


class StandardReader(FormatReader):
    """Every file of the standard fits, unless a format names its sender."""

    plain_params: ClassVar[dict[str, str]]  # defaults, by which a list knows the type of its input_format

    @property
    @abstractmethod
    def sender(self) -> str: ...

    @property
    def label(self) -> str:
        return self.opened.prefix.removesuffix(" / ")

    def fits(self, formats: Sequence[Any], context: Context) -> list[Fit]:
        return [self.misfit(params) or fit for params, fit in zip(formats, super().fits(formats, context), strict=True)]

    def misfit(self, params: Any) -> Fit | None:
        if params.sender and fold(params.sender) != fold(self.sender):
            return Fit(Message("misfit.sender", name=params.sender), fits=False, names=1)
        return None

    def own_params(self, params: dict[str, Any]) -> dict[str, Any] | None:
        """Those of a format for this sender alone. None if the file names nobody."""
        return params | {"sender": self.sender} if self.sender else None

    def read_plainly(self, context: Context) -> Table:
        try:
            return super().read_plainly(context)
        finally:
            own = self.own_params(dict(self.plain_params))
            context.report.plain_format = own and {"file_type": self.opened.type, "params": own}


def noted_earlier(context: Context, names: Sequence[str]) -> dict[str, Text] | None:
    """What this reader noted of a supplier's articles when they were delivered, since an update does not repeat it."""
    context.noted = tuple(names)
    supplied = context.references.get(SUPPLIED)
    if supplied is None or any(NOTED + name not in supplied.names for name in names):
        return None
    return {name: supplied.column(NOTED + name).text for name in names}


def several_prices(sku: str, shows: dict[str, str]) -> Question:
    """`shows` has the price that each answer takes."""
    answers = [Answer(choice, Message(f"several_prices.{choice}"), [price]) for choice, price in shows.items()]
    return Question(Message("several_prices", sku=sku), "several_prices", answers)


def price_quantity_not_sent(sku: str, amount: str) -> Question:
    answers = [
        Answer(
            10**zeros,
            Message("price_quantity_not_sent.per", count=10**zeros),
            [f"{amount} → {written(EXACT.scaleb(Decimal(amount), -zeros))}"],
        )
        for zeros in range(4)
    ]
    return Question(Message("price_quantity_not_sent", sku=sku), "price_quantity", answers)


def uses_unit_prices(context: Context) -> bool:
    """False only if the first step chooses columns and mentions none of them. A doubt about them then costs no row."""
    first = context.stages[0].step if context.stages else None
    if not isinstance(first, MappingStep) or not first.fields or first.keep_unmapped:
        return True
    return bool(re.search(r"\b(list.|net.)?price\b", str(first.model_dump(exclude_defaults=True)), re.IGNORECASE))
