"""Runs users' regular expressions with exactly Python's results, and stops those that run away."""

from __future__ import annotations

import re
import signal
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from transformations import arrays
from transformations.arrays import Mask, Text
from transformations.errors import Refusal
from transformations.names import quote
from transformations.values.re2 import Translation, translate, translate_substitution

BATCH_VALUES = 2_000
BATCH_SECONDS = 4.0  # of processor time; a sound pattern needs milliseconds


def substitute(text: Text, pattern: re.Pattern[str], substitution: str) -> Text:
    exact = partial(_in_python, pattern, partial(pattern.sub, substitution), pa.string())
    fast, rewrite = translate(pattern), translate_substitution(substitution)
    if fast is None or rewrite is None or fast.matches_nothing:
        return exact(text)
    return _either(text, fast, lambda part: pc.replace_substring_regex(part, fast.pattern, rewrite), exact)


def search(text: Text, pattern: re.Pattern[str], *, whole_value: bool = False) -> Mask:
    find = pattern.fullmatch if whole_value else pattern.search
    exact = partial(_in_python, pattern, lambda value: find(value) is not None, pa.bool_())
    if (fast := translate(pattern)) is None:
        return arrays.as_mask(exact(text))
    anchored = rf"\A(?:{fast.pattern})\z" if whole_value else fast.pattern
    return arrays.as_mask(_either(text, fast, lambda part: pc.match_substring_regex(part, anchored), exact))


def first_match(text: Text, pattern: re.Pattern[str]) -> Text:
    """The first group of the first match, or the match itself if the pattern has no group."""
    group = min(pattern.groups, 1)

    def extract(value: str) -> str:
        return (found[group] or "") if (found := pattern.search(value)) else ""

    exact = partial(_in_python, pattern, extract, pa.string())
    if (fast := translate(pattern)) is None:
        return exact(text)
    wrapped = f"(?P<g0>{fast.pattern})"
    return _either(
        text, fast, lambda part: pc.struct_field(pc.extract_regex(part, wrapped), group).fill_null(""), exact
    )


def _either(text: Text, fast: Translation, kernel: Callable[[Text], Text], exact: Callable[[Text], Text]) -> Text:
    results = arrays.in_slices(kernel, text)
    if not fast.differs_on:
        return results
    unfit = arrays.as_mask(arrays.in_slices(lambda part: pc.match_substring_regex(part, fast.differs_on), text))
    return arrays.replaced(results, unfit, exact(arrays.kept(text, unfit))) if unfit.any() else results


def _in_python(pattern: re.Pattern[str], function: Callable[[str], Any], kind: Any, text: Text) -> Text:
    def run_away(*_: object) -> None:
        raise Refusal(
            f"The pattern {quote(pattern.pattern)} takes too long on this file's values and was stopped. "
            "Simplify it: a repeat inside a repeat is the usual cause."
        )

    def timed(values: Text) -> Text:
        # Only the main thread receives signals. Workers and the command both run there.
        guarded = threading.current_thread() is threading.main_thread() and hasattr(signal, "setitimer")
        previous = signal.signal(signal.SIGVTALRM, run_away) if guarded else None
        try:
            batches = []
            for start in range(0, max(len(values), 1), BATCH_VALUES):
                if guarded:
                    signal.setitimer(signal.ITIMER_VIRTUAL, BATCH_SECONDS)
                batches.append(pa.array(list(map(function, values.slice(start, BATCH_VALUES).to_pylist())), kind))
            return arrays.concat(batches)
        finally:
            if guarded:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
                signal.signal(signal.SIGVTALRM, previous)

    return arrays.on_distinct(text, timed)
