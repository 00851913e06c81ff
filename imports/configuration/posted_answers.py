"""The answers that a page holds for its dry runs, and sends along with each."""

from django.core.exceptions import ValidationError

from transformations import ConfigError, Plan
from transformations.options.answers import GivenAnswer
from transformations.options.parsing import parse_json


def posted_answers(text: str | None) -> list[GivenAnswer]:
    try:
        return Plan.parse({"answers": parse_json(text or "[]")}).answers
    except ConfigError as error:
        raise ValidationError([problem.message for problem in error.problems]) from None
