"""Runs users' regular expressions with exactly Python's results, and stops those that run away."""

from __future__ import annotations

import re
import signal
import threading
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import pairwise
from typing import Any, NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.budget import current_budget, spend
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.table import arrays, threads
from transformations.table.arrays import Index, Mask, Text
from transformations.table.spool import spooled
from transformations.values.re2 import translate, translate_substitution

# A pattern earns processor time for the text that it reads, many times what a sound one needs.
SECONDS_PER_BYTE = 4e-6
BYTES_PER_VALUE = 25  # the cost of a call, counted as text
MOST_BYTES_COUNTED = 250_000  # of one value, so that a huge one buys a runaway no more than a second
SPARE_SECONDS = 1.5  # how far it may fall behind
SMALL_BATCH, LARGE_BATCH = 50_000, 1_000_000  # bytes
LONGEST_FOR_RE2 = 50_000  # RE2 cannot be interrupted, and replacing in one long text can take quadratic time
GROUP_REFERENCE = re.compile(r"\\(?:[0-7]{3}|([1-9][0-9]?)|g<(\w+)>|.)", re.DOTALL)
LOOKS = re.compile(r"\(\?<?=")

Kernel = Callable[[Text], Text]


class Matcher:
    """One pattern, for a whole run: its time counts across all the columns that it reads."""

    def __init__(self, pattern: re.Pattern[str]) -> None:
        self.pattern, self.fast = pattern, translate(pattern)
        self.behind = 0.0

    def substitute(self, text: Text, substitution: str) -> Text:
        def kernel(part: Text, fast: str) -> Text:
            changed = pc.replace_substring_regex(part, fast, rewrite)
            spend(arrays.size_of(changed) - arrays.size_of(part))
            return changed

        self._check_growth(text, substitution)
        exact = partial(self._in_python, partial(self.pattern.sub, substitution), pa.string())
        rewrite = translate_substitution(substitution)
        if rewrite is None or (self.fast and self.fast.matches_nothing):
            return exact(text)
        return self._either(text, kernel, exact)

    def _check_growth(self, text: Text, substitution: str) -> None:
        """Counts the matches first, but only if one at every character would pass the budget."""
        groups = [number or name for number, name in GROUP_REFERENCE.findall(substitution) if number or name]
        fixed, size = len(substitution.encode()), arrays.size_of(text)
        # A group that looks around can hold the whole value at each match.
        reach = (pc.max(pc.binary_length(text)).as_py() or 0) if groups and LOOKS.search(self.pattern.pattern) else 1
        budget = current_budget()
        if budget is None or budget.covers((2 * size + len(text)) * (fixed + len(groups) * reach)):
            return
        uses = Counter(int(group) if group.isdigit() else group for group in groups).items()

        def added(value: str) -> int:
            return sum(
                fixed + sum(count * (found.end(group) - found.start(group)) for group, count in uses)
                for found in self.pattern.finditer(value)
            )

        def kernel(part: Text, fast: str) -> Text:
            without, marked = (_lengths(pc.replace_substring_regex(part, fast, mark)) for mark in ("", "x"))
            return pa.array((marked - without) * fixed + (_lengths(part) - without) * len(groups))

        exact = partial(self._in_python, added, pa.int64())
        total = 0
        for part, _ in _batches(text, LARGE_BATCH):
            each = exact(part) if self.fast and self.fast.matches_nothing else self._either(part, kernel, exact)
            budget.check(total := total + (pc.sum(each).as_py() or 0) - arrays.size_of(part))

    def search(self, text: Text, *, whole_value: bool = False) -> Mask:
        find = self.pattern.fullmatch if whole_value else self.pattern.search

        def kernel(part: Text, fast: str) -> Text:
            return pc.match_substring_regex(part, rf"\A(?:{fast})\z" if whole_value else fast)

        exact = partial(self._in_python, lambda value: find(value) is not None, pa.bool_())
        return arrays.as_mask(self._either(text, kernel, exact))

    def first_match(self, text: Text) -> Text:
        """The first group of the first match, or the match itself if the pattern has no group."""
        group = min(self.pattern.groups, 1)

        def kernel(part: Text, fast: str) -> Text:
            return pc.struct_field(pc.extract_regex(part, f"(?P<g0>{fast})"), group).fill_null("")

        def extract(value: str) -> str:
            return (found[group] or "") if (found := self.pattern.search(value)) else ""

        return self._either(text, kernel, partial(self._in_python, extract, pa.string()))

    def _either(self, text: Text, kernel: Callable[[Text, str], Text], exact: Kernel) -> Text:
        """RE2's results, and Python's for the texts on which the two may differ."""
        if (fast := self.fast) is None:
            return exact(text)

        def timed(batch: tuple[Text, float]) -> tuple[Text, Mask, float]:
            (part, earned), started = batch, time.thread_time()
            unfit = _lengths(part) > LONGEST_FOR_RE2
            if fast.differs_on and (not arrays.is_ascii(part) or arrays.may_hold(part, "\n")):
                unfit |= arrays.found(part, fast.differs_on)
            result = kernel(pc.if_else(pa.array(unfit), "", part) if unfit.any() else part, fast.pattern)
            return spooled(result), unfit, time.thread_time() - started - earned

        def outcomes() -> Generator[tuple[Text, Mask, float]]:
            # A batch that has started cannot be stopped, so a small one goes first and shows the pace.
            first = next(_batches(text.slice(0, SMALL_BATCH // BYTES_PER_VALUE), SMALL_BATCH))
            yield timed(first)
            if len(rest := text.slice(len(first[0]))):
                yield from threads.ahead(timed, _batches(rest, SMALL_BATCH if self.behind else LARGE_BATCH))

        results, masks = [], []
        with closing(outcomes()) as running:
            for result, mask, overrun in running:
                self._charge(overrun)
                results.append(result)
                masks.append(mask)
        unfit = np.concatenate(masks)
        found = arrays.concat(results)
        return arrays.replaced(found, unfit, exact(arrays.kept(text, unfit))) if unfit.any() else found

    def _in_python(self, function: Callable[[str], Any], kind: Any, text: Text) -> Text:
        def timed(values: Text) -> Text:
            results = []
            for part, earned in _batches(values, SMALL_BATCH):
                started = time.thread_time()
                with _alarm(SPARE_SECONDS - self.behind + earned, self._refuse):
                    results.append(pa.array(list(map(function, part.to_pylist())), kind))
                self._charge(time.thread_time() - started - earned)
            return arrays.concat(results)

        return arrays.on_distinct(text, timed)

    def _charge(self, overrun: float) -> None:
        self.behind = max(self.behind + overrun, 0)
        if self.behind >= SPARE_SECONDS:
            self._refuse()

    def _refuse(self) -> NoReturn:
        raise Refusal(Message("slow_pattern", pattern=self.pattern.pattern))


def _lengths(text: Text) -> Index:
    return arrays.as_index(pc.binary_length(text))


def _batches(text: Text, size: int) -> Iterator[tuple[Text, float]]:
    """At least one part of the column, each with the seconds that it earns."""
    for first, last in arrays.spans(text):
        part = arrays.whole(text[first:last])
        ends = np.append(0, np.cumsum(np.minimum(_lengths(part), MOST_BYTES_COUNTED) + BYTES_PER_VALUE))
        cuts = np.searchsorted(ends, np.arange(size, ends[-1], size))
        for start, end in pairwise([0, *sorted({*cuts.tolist(), len(part)})]):
            yield part[start:end], float(ends[end] - ends[start]) * SECONDS_PER_BYTE


@contextmanager
def _alarm(seconds: float, ring: Callable[[], NoReturn]) -> Iterator[None]:
    """Only the main thread receives signals. Workers and the command both run there."""
    if threading.current_thread() is not threading.main_thread() or not hasattr(signal, "setitimer"):
        yield
        return
    previous = signal.signal(signal.SIGVTALRM, lambda *_: ring())
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
