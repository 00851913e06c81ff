"""A message: a key and parameters, which are put into words wherever the message is shown."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from string import Formatter
from typing import Any, Self

from transformations.messages.wording import WORDING
from transformations.names import quote

LISTED = 12
STORED_CHARACTERS = 2_000
Translate = Callable[[str], str]
_translate: Translate = str


def use_translations(translate: Translate) -> None:
    """From now on, messages are made in the language that this function gives at that moment."""
    global _translate
    _translate = translate


class Message(str):
    """As a `str` it is its text: English, unless `use_translations()` was called.

    Compare its `code` or `key`, never its words.
    In a wording, `{name:q}` is quoted, `{names:list}` is a list of quoted names, `{parts:all}` are messages one after
    the other, and `{count:row/rows}` is the word that suits the number. A parameter may be a message itself.
    """

    key: str
    params: dict[str, Any]

    def __new__(cls, key: str, /, **params: Any) -> Self:
        params = {name: _plain(value) for name, value in params.items()}
        message = super().__new__(cls, in_words(key, params, _translate))
        message.key, message.params = key, params
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Message, self.key, **self.params), ()

    @property
    def code(self) -> str:
        """What programs see. Wordings of one code differ after a point in their keys."""
        return self.key.partition(".")[0]

    def translated(self, translate: Translate | None = None) -> Message:
        """By default into the active language, which a constant was not made in."""
        message = str.__new__(Message, in_words(self.key, self.params, translate or _translate))
        message.key, message.params = self.key, self.params
        return message


def verbatim(text: str) -> Message:
    """Words that are not SDM's to translate: a user's own, a library's, or those that an earlier release stored."""
    return text if isinstance(text, Message) else Message("verbatim", text=text)


def identity(message: str) -> str:
    """The same for equal messages, whatever their wording and language."""

    def coded(value: Any) -> Any:
        if isinstance(value, Message):
            return [value.key, {name: coded(entry) for name, entry in sorted(value.params.items())}]
        if isinstance(value, list):
            return [coded(entry) for entry in value]
        return value[:STORED_CHARACTERS] if isinstance(value, str) else value

    return json.dumps(coded(verbatim(message)))


def in_words(key: str, params: Mapping[str, Any], translate: Translate) -> str:
    return "".join(
        literal + ("" if name is None else spelt(params[name], spec, translate))
        for literal, name, spec in pieces(key, translate)
    )


def pieces(key: str, translate: Translate | None = None) -> Iterator[tuple[str, str | None, str]]:
    """Each stretch of a wording's own text, with the name and format of the parameter that follows it."""
    wording = (translate or _translate)(WORDING[key])
    return ((literal, name, spec or "") for literal, name, spec, _ in Formatter().parse(wording))


def spelt(value: Any, spec: str, translate: Translate | None = None) -> str:
    translate = translate or _translate
    if isinstance(value, Message) and translate is not str:
        value = value.translated(translate)
    if spec == "q":
        return quote(value)
    if spec == "all":
        return " ".join(spelt(part, "", translate) for part in value)
    if spec == "list":
        shown = ", ".join(map(quote, value[:LISTED]))
        more = len(value) - LISTED
        return in_words("and_more", {"shown": shown, "more": more}, translate) if more > 0 else shown
    if "/" in spec:
        return spec.split("/")[value != 1]
    return (
        _in_local_digits(format(value, spec), translate) if spec and not isinstance(value, str) else format(value, spec)
    )


def _in_local_digits(number: str, translate: Translate) -> str:
    sample = translate(WORDING["sample_number"])
    return number.translate({ord(","): sample[1], ord("."): sample[5]})


def _plain(value: Any) -> Any:
    """As JSON can hold it."""
    if value is None or isinstance(value, str | int | float):
        return value
    if hasattr(value, "item"):
        return value.item()
    return [_plain(entry) for entry in value] if hasattr(value, "__iter__") else str(value)


def dump(data: Any) -> Any:
    """JSON data for storing, in which each message keeps its key and parameters."""
    if isinstance(data, Message):
        return {"$message": data.key, "params": _shortened(data.params), "text": str(data)}
    if isinstance(data, dict):
        return {key: dump(value) for key, value in data.items()}
    return [dump(entry) for entry in data] if isinstance(data, list | tuple) else data


def _shortened(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _shortened(entry) for name, entry in value.items()}
    if isinstance(value, list):
        return [_shortened(entry) for entry in value]
    return value[:STORED_CHARACTERS] if type(value) is str else dump(value)


def load(data: Any, translate: Translate = str) -> Any:
    """Undoes `dump`. A message whose wording is gone, or takes other parameters now, keeps its stored text."""
    if isinstance(data, list):
        return [load(entry, translate) for entry in data]
    if not isinstance(data, dict):
        return data
    if data.keys() != {"$message", "params", "text"} or not isinstance(data["params"], dict):
        return {key: load(value, translate) for key, value in data.items()}
    try:
        message = Message(data["$message"], **{name: load(value) for name, value in data["params"].items()})
    except (KeyError, TypeError, ValueError):
        return verbatim(data["text"])
    return message if translate is str else message.translated(translate)
