"""A language in which every letter of every marked text is "ж". Placeholders and tags stay."""

import re

import pytest
from django.utils.translation.trans_real import DjangoTranslation

MADE_UP = "de-li"  # with German numbers and dates
KEPT = re.compile(r"(%(?:\(\w+\))?[a-zA-Z]|\{\w*(?::[^/}]*\}|[:}])|<[^>]*>|&\w+;)")


def made_up(text):
    parts = KEPT.split(text.rpartition("\x04")[2])
    return "".join(part if n % 2 else re.sub("[A-Za-z]", "ж", part) for n, part in enumerate(parts))


@pytest.fixture(name="language")
def made_up_language(settings, monkeypatch):
    def translating(real, form):
        return lambda self, *texts: made_up(form(*texts)) if self.language() == MADE_UP else real(self, *texts)

    settings.LANGUAGES = [*settings.LANGUAGES, (MADE_UP, "ж")]
    monkeypatch.setattr(DjangoTranslation, "gettext", translating(DjangoTranslation.gettext, str))
    monkeypatch.setattr(DjangoTranslation, "ngettext", translating(DjangoTranslation.ngettext, lambda *texts: texts[1]))
    return MADE_UP
