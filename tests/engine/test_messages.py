"""Every message has its wording, and survives being stored and translated."""

import ast
import copy
import json
import pickle
from collections import Counter
from pathlib import Path

from transformations.messages.message import Message, dump, identity, load, pieces
from transformations.messages.wording import PARTS, WORDING

ROOT = Path(__file__).parents[2]
SOURCES = [
    (path, ast.parse(path.read_text(encoding="utf-8")))
    for package in ("transformations", "imports", "sdm")
    for path in (ROOT / package).rglob("*.py")
    if "wording" not in path.parts
]


def test_each_message_gives_what_its_wording_takes():
    wrong = []
    for path, tree in SOURCES:
        for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
            if getattr(call.func, "id", "") == "Message" and isinstance(call.args[0], ast.Constant):
                key, given = call.args[0].value, {keyword.arg for keyword in call.keywords}
                taken = {name for _, name, _ in pieces(key) if name} if key in WORDING else None
                if taken is None or (None not in given and not taken <= given):
                    wrong.append(f"{path.relative_to(ROOT)}:{call.lineno} {key}")
    assert not wrong


def test_no_wording_is_unused_or_given_twice():
    texts = {node.value for _, tree in SOURCES for node in ast.walk(tree) if isinstance(node, ast.Constant)}
    assert not [key for key in WORDING if key not in texts and f"{key.rpartition('.')[0]}." not in texts]
    assert not [key for key, count in Counter(key for part in PARTS for key in part.WORDING).items() if count > 1]


def test_a_stored_message_is_put_into_words_when_it_is_shown():
    message = Message("place.with_value", place=Message("place", row=7), value="a\n{b}")
    assert message == 'row 7: "a {b}"'
    stored = json.dumps(dump({"notices": [message, "from an earlier release"]}))
    shown = load(json.loads(stored), lambda wording: wording.replace("row {row}", "Zeile {row}"))["notices"]
    assert shown == ['Zeile 7: "a {b}"', "from an earlier release"]
    assert identity(shown[0]) == identity(message) != identity(Message("place", row=7))
    assert copy.deepcopy(message).params == pickle.loads(pickle.dumps(message)).params == message.params


def test_a_message_whose_wording_is_gone_keeps_its_text():
    assert load({"$message": "no_such_key", "params": {}, "text": "As it was said."}) == "As it was said."
