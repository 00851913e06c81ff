"""Finds a list's values in titles, by any of their spellings."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.values.vocabulary import SPELT_OUT, Vocabulary, loosely

WORD = re.compile(r"[^\W_]+|[&+]")
ELSEWHERE = "\n"  # stands for words that are in no spelling
SEVERAL = "\n"
SHORT = 2  # such a word counts only in its listed letter case: M is a size, and m a length
# What was found stands between the two \0. It is no value in MEN'S, U.S. and 9010,5.
OF_ANOTHER_WORD = re.compile(r"\w['’´`]\0\w\0|\0\w\0(?:['’´`]\w|\.\w\b)|\b\w\.\0\w\0|\d[.,]\0\d|\d\0[.,]\d")
# In A+++, x-small, 3-XL and S-M it is part of one that the list may lack.
OF_ANOTHER_VALUE = re.compile(r"(?i)\0\+|\bx+-\0\w|\b\d-\0x*[sl]\0|\0[a-z]\0-\w")
AS_UNIT = r"\b([0-9]{1,2}) ([LM])\b"  # 10 L is no size
Phrase = tuple[str, ...]


class WordFinder:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.meanings: dict[Phrase, set[str]] = {}
        for spelling in vocabulary.all_spellings():
            # A small number in a title is seldom a code of the list.
            if not (spelling.isdecimal() and len(spelling) < 4) and (phrase := _phrase(spelling)):
                self.meanings.setdefault(phrase, set()).update(vocabulary.find(spelling))
        self.longest = max(map(len, self.meanings), default=0)
        self.words = arrays.texts({loosely(word) for phrase in self.meanings for word in phrase})
        self.first_words = arrays.texts({loosely(phrase[0]) for phrase in self.meanings})

    def find(self, text: Text) -> tuple[Text, Mask]:
        """Each title's value. It is empty if there is none, or several, and those rows are told too."""
        found = arrays.in_slices(lambda part: arrays.each_distinct(self._listed_words(part), self._meaning), text)
        several = arrays.as_mask(pc.equal(found, SEVERAL))
        return arrays.patched(found, several, lambda some: arrays.repeated("", len(some))), several

    def _listed_words(self, text: Text) -> Text:
        """Titles all differ, but what is left of them here repeats."""
        if self.meanings.keys() & {("L",), ("M",)}:
            text = pc.replace_substring_regex(text, AS_UNIT, r"\1\2")
        split = pc.ascii_split_whitespace(text)
        encoded = split.flatten().dictionary_encode()
        index = arrays.as_index(encoded.indices)
        is_listed, is_first = _having(encoded.dictionary, self.words, self.first_words)
        places = np.flatnonzero(is_listed[index])
        # Without a first word, neighbours spell nothing: the 9010 of RAL 9010 may stand anywhere.
        runs = np.cumsum(np.diff(places, prepend=-2) > 1)
        places = places[np.bincount(runs, is_first[index[places]])[runs] > 0]
        rows = np.searchsorted(arrays.as_index(split.offsets), places, "right") - 1
        gaps = pc.if_else(pa.array(np.diff(places, append=-1) == 1), "", ELSEWHERE)
        words = arrays.joined(encoded.dictionary.take(encoded.indices.take(pa.array(places))), gaps)
        offsets = pa.array(np.searchsorted(rows, np.arange(len(text) + 1)), pa.int32())
        return pc.binary_join(pa.ListArray.from_arrays(offsets, arrays.whole(words)), " ")

    def _meaning(self, listed: str) -> str:
        """The longest spelling wins, so that "dark red" is not also "red"."""
        codes: set[str] = set()
        for run in unicodedata.normalize("NFC", listed).split(ELSEWHERE):
            words, places, start = _phrase(run), list(WORD.finditer(run)), 0
            while start < len(words):
                lengths = range(min(self.longest, len(words) - start), 0, -1)
                length = next((n for n in lengths if words[start : start + n] in self.meanings), 1)
                if meant := self.meanings.get(words[start : start + length], set()) - {""}:
                    first, last = places[start].start(), places[start + length - 1].end()
                    marked = f"{run[:first]}\0{run[first:last]}\0{run[last:]}"
                    if OF_ANOTHER_VALUE.search(marked):
                        return SEVERAL
                    codes |= set() if OF_ANOTHER_WORD.search(marked) else meant
                start += length
        return SEVERAL if len(codes) > 1 else next(iter(codes), "")


def _having(pieces: Text, *vocabularies: Text) -> Iterator[Mask]:
    """For each set of words, the pieces that hold one of them."""
    pieces = pc.utf8_lower(pc.utf8_normalize(pieces, "NFC"))
    for letter, spelt in {**SPELT_OUT, "ß": "ss"}.items():
        pieces = pc.replace_substring(pieces, letter, spelt)
    mixed = np.flatnonzero(~arrays.as_mask(pc.utf8_is_alnum(pieces)))
    words = pc.split_pattern_regex(pieces.take(pa.array(mixed)), r"[^\pL\pN]+")
    owners = mixed[arrays.as_index(pc.list_parent_indices(words))]
    for listed in vocabularies:
        found = arrays.as_mask(pc.is_in(pieces, listed)).copy()
        found[owners[arrays.as_mask(pc.is_in(words.flatten(), listed))]] = True
        yield found


def _phrase(text: str) -> Phrase:
    words = WORD.findall(unicodedata.normalize("NFC", text))
    return tuple(word if len(word) <= SHORT and word.isascii() else loosely(word) for word in words)
