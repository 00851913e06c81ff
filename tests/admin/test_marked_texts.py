"""In a made-up language that has no Latin letter, no route shows a word but the tenant's own data and some names."""

import json
import re
from collections import defaultdict
from html.parser import HTMLParser

import pytest

from tests.admin.made_up_language import made_up_language  # noqa: F401
from tests.admin.tenant import Tenant
from tests.admin.walking import Visitor, calls_on

SPOKEN_ATTRIBUTES = ("title", "alt", "placeholder", "aria-label")
DJANGOS_OWN = "Search"  # its template does not translate this picture's text
NOT_PROSE = ("script", "style", "code", "pre", "kbd", "textarea")
# The tenant's names, columns and values, and keys and codes as the history and the API spell them.
DATA = """own owner old new New Walk Test Layout layout Classified Sorted Tools tree example prices articles csv xlsx no
    sku price gtin title unit kind description variants value synonyms options type name fields from category number
    normalization classification deduplicate org supplier job done review failed version published overdue data"""
NAMES = """SDM Supplier Data Manager SFTP API CSV Excel JSON Lines XML Parquet UTC GET POST English Deutsch Fran ais
    BMEcat DATANORM Google Merchant Atom RSS GS GDSN ONIX Shopify WooCommerce Akeneo"""
CODES = re.compile(r"\S*[_/@]\S+|^(\w+: )+|(?<= )\w+: |\{\w+\}|…\S{4}|</?a\b[^>]*>")
# The description of the API, stored documents, and the page that lists a shop's own columns.
IN_ENGLISH = ("schema", "docs", "export_json", "outputformat_ready_made")


class VisibleTexts(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found, self.inside = [], None
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.inside = self.inside or (tag if tag in NOT_PROSE else None)
        spoken = (*SPOKEN_ATTRIBUTES, "value") if ("type", "submit") in attrs else SPOKEN_ATTRIBUTES
        self.found += [value for name, value in attrs if name in spoken and value and value != DJANGOS_OWN]

    def handle_endtag(self, tag):
        self.inside = None if tag == self.inside else self.inside

    def handle_data(self, data):
        self.found += [] if self.inside else [data]


def texts_of(outcome):
    yield from outcome.headers["messages"]
    content_type, body = outcome.headers.get("Content-Type", ""), outcome.body.decode(errors="replace")
    if "html" in content_type:
        yield from VisibleTexts(body).found
    elif content_type == "application/json" and body:
        yield from _worded(json.loads(body))


def _worded(data, key=""):
    if isinstance(data, dict | list):
        for name, value in data.items() if isinstance(data, dict) else ((key, entry) for entry in data):
            yield from _worded(value, name)
    elif key == "html":
        yield from VisibleTexts(data).found
    elif key in ("detail", "message", "label", "error", "reason", "reasons", "cause", "_reason") and data:
        yield str(data)


@pytest.mark.long
def test_every_visible_text_is_translated(db, language):
    tenant = Tenant("own")
    visitor, known, left = Visitor(tenant.user, tenant.organization), {*DATA.split(), *NAMES.split()}, defaultdict(set)
    visitor.headers["Accept-Language"] = language
    translated = 0
    for call in calls_on(tenant):
        if call.route.endswith(IN_ENGLISH) or call.method not in ("GET", "POST"):
            continue
        for text in texts_of(visitor.make(call)):
            translated += "ж" in text
            if set(re.findall(r"[A-Za-z]{2,}", CODES.sub("", text))) - known:
                left[" ".join(text.split())[:150]].add(call.route)
    assert translated > 5000
    assert not left, "\n".join(f"{min(routes)}: {text}" for text, routes in left.items())
