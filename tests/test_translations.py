"""Every marked text has a translation that takes the same values, and the compiled files are current."""

import re
from collections import defaultdict
from string import Formatter

import pytest

from sdm import translations

PLACEHOLDER = re.compile(r"%\(\w+\)[sd]|%[sd]|\{\w*(?::[^{}/]*)?\}")
TAG = re.compile(r"</?[a-z][^<>]*>")
WORDED_ATTRIBUTE = re.compile(r' (?:title|aria-label|alt)="[^"]*"')
in_each_language = pytest.mark.parametrize("language", translations.languages())


def tags(text):
    return sorted(WORDED_ATTRIBUTE.sub("", tag) for tag in TAG.findall(text))


def names(text):
    return set(re.findall(r"\{(\w+)[:}]", text))


def mismatch(originals, translated):
    """`originals` are a text's English forms. A translated form needs what all of them have."""
    placeholders = [set(PLACEHOLDER.findall(text)) for text in originals]
    if not set.intersection(*placeholders) <= set(PLACEHOLDER.findall(translated)) <= set.union(*placeholders):
        return True
    if not names(translated) <= names(" ".join(originals)) or tags(translated) not in map(tags, originals):
        return True
    try:
        if "%(" in originals[-1]:
            translated % defaultdict(int)
        if names(originals[-1]):
            parsed = list(Formatter().parse(translated))
            return any(spec.count("/") > 1 for _, _, spec, _ in parsed if spec)
    except (TypeError, ValueError):
        return True
    return False


def forms(value):
    return [value] if isinstance(value, str) else list(value)


@pytest.fixture(scope="module")
def marked():
    return translations.marked_texts()


@in_each_language
def test_every_marked_text_is_translated(marked, language):
    catalogue = translations.read(language)
    wanted, known = ({(text.context, *forms(text.id)) for text in each if text.id} for each in (marked, catalogue))
    assert not wanted ^ known, "Run `python -m sdm.translations`."
    assert not translations.untranslated(catalogue)


@in_each_language
def test_translations_keep_their_placeholders_and_tags(language):
    texts = [text for text in translations.read(language) if text.id]
    assert not [own for text in texts for own in forms(text.string) if own and mismatch(forms(text.id), own)]


@in_each_language
def test_the_compiled_files_are_current(language):
    stale = [path.name for path, content in translations.compiled(language).items() if path.read_bytes() != content]
    assert not stale, "Run `python -m sdm.translations`."


@in_each_language
def test_the_sample_number_has_its_marks_in_place(language):
    assert re.fullmatch(r"1\D234\D5", translations.read(language)["1,234.5"].string)


@pytest.mark.parametrize(
    ("original", "translated", "is_wrong"),
    [
        ("{count:,} {count:row/rows} of {name:q}", "{name:q}: {count:,} {count:Zeile/Zeilen}", False),
        ("{count:,} rows", "{count:,} {number:Zeile/Zeilen}", True),
        ("Column {name:q}", "Spalte {name}", True),
        ("Column {name:q}", "Spalte {name:q} {", True),
        ("%(count)s rows", "%(anzahl)s Zeilen", True),
        ("%(share)s%% more", "%(share)s % de plus", True),
        ('<a href="%(url)s">Add</a>', '<a href="%(url)s">Neu', True),
    ],
)
def test_a_mismatch_is_noticed(original, translated, is_wrong):
    assert mismatch([original], translated) == is_wrong
