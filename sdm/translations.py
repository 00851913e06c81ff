"""`python -m sdm.translations` collects the texts to translate, updates the catalogues and compiles them.

The compiled catalogues are committed, so that an installation needs neither Babel nor gettext.
"""

import io
import json
import os
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import django
from babel.messages import Catalog, Message, extract, mofile, pofile
from django.conf import settings
from django.utils.translation import templatize

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ("sdm", "imports", "transformations", "templates")
KEYWORDS = {
    **dict.fromkeys(("_", "gettext", "gettext_lazy", "gettext_noop")),
    **dict.fromkeys(("ngettext", "ngettext_lazy"), (1, 2)),
    **dict.fromkeys(("pgettext", "pgettext_lazy"), ((1, "c"), 2)),
}
SCRIPT_KEYWORDS = {"_": None, "counted": (1, 2)}  # in Python, "counted" is an ordinary name
SCRIPT_OPTIONS: Any = {"jsx": False, "parse_template_string": True}
HEADER = "# SDM's texts in this language. The translations are made by a model."
UNDATED = datetime(2027, 1, 1, tzinfo=UTC)  # so that compiling again changes nothing


def languages() -> list[str]:
    return [code for code, _ in settings.LANGUAGES if code != settings.LANGUAGE_CODE]


def catalogue_path(language: str) -> Path:
    return ROOT / "sdm" / "locale" / language / "LC_MESSAGES" / "django.po"


def marked_texts() -> Catalog:
    """Each with the files in which it stands."""
    texts = Catalog()
    for path, code in _sources():
        method, keywords = ("javascript", SCRIPT_KEYWORDS) if path.suffix == ".js" else ("python", KEYWORDS)
        for _, text, _, context in extract.extract(method, io.BytesIO(code.encode()), keywords, options=SCRIPT_OPTIONS):
            texts.add(text, locations=[(path.relative_to(ROOT).as_posix(), 0)], context=context)
    _add_editors_words(texts)
    return texts


def _add_editors_words(texts: Catalog) -> None:
    from imports.configuration.editor.shapes import shape_of
    from imports.configuration.editor.translating import translated
    from sdm.reference import ROOTS
    from transformations.options.reading import Reading

    def add(context: str, text: str) -> str:
        texts.add(text, locations=[("imports/configuration/editor/translating.py", 0)], context=context)
        return text

    for model in (*(model for title, model in ROOTS), Reading):
        translated(shape_of(model), add)


def _sources() -> Iterator[tuple[Path, str]]:
    for path in sorted(path for folder in FOLDERS for path in (ROOT / folder).rglob("*")):
        if path.suffix in (".py", ".js") and not {"migrations", "words"} & set(path.parts):
            yield path, path.read_text()
        elif path.suffix == ".html":  # Django turns its tags into calls, between lines of filler
            lines = templatize(path.read_text()).splitlines()
            yield path, "\n".join(line.strip() for line in lines if "gettext" in line or "_(" in line)


def read(language: str) -> Catalog:
    with catalogue_path(language).open("rb") as file:
        return pofile.read_po(file, language)


def compiled(language: str) -> dict[Path, bytes]:
    """For Django, and for scripts."""
    mofile.write_mo(file := io.BytesIO(), catalogue := read(language))
    in_scripts = (text for text in catalogue if any(name.endswith(".js") for name, _ in text.locations))
    words = {text.id[0] if text.pluralizable else text.id: text.string for text in in_scripts if _is_done(text)}
    script = f"// Made from django.po by `python -m sdm.translations`.\nvar sdmWords = {json.dumps(words, indent=0)};\n"
    return {
        catalogue_path(language).with_suffix(".mo"): file.getvalue(),
        ROOT / "sdm" / "static" / "sdm" / "words" / f"{language}.js": script.encode(),
    }


def write(language: str, texts: Catalog, known: Catalog) -> Catalog:
    """Texts that the code no longer has are dropped, and new ones are left empty."""
    dates: Any = {"creation_date": UNDATED, "revision_date": UNDATED}
    people: Any = {"msgid_bugs_address": " ", "last_translator": " ", "language_team": " "}
    catalogue = Catalog(language, header_comment=HEADER, project="SDM", version="texts", fuzzy=False, **dates, **people)
    for text in filter(lambda text: text.id, texts):
        old = known.get(text.id[0] if text.pluralizable else text.id, text.context)
        string = old.string if old and old.id == text.id else None
        catalogue.add(text.id, string, text.locations, context=text.context).flags.clear()
    (path := catalogue_path(language)).parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        pofile.write_po(file, catalogue, width=0, include_lineno=False)
    for target, content in compiled(language).items():
        target.parent.mkdir(exist_ok=True)
        target.write_bytes(content)
    return catalogue


def untranslated(catalogue: Catalog) -> list[str]:
    return [str(text.id) for text in catalogue if text.id and not _is_done(text)]


def _is_done(text: Message) -> bool:
    return all(text.string or [""]) if text.pluralizable else bool(text.string)


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sdm.settings")
    django.setup()
    found = marked_texts()
    for each in languages():
        missing = untranslated(write(each, found, read(each) if catalogue_path(each).exists() else Catalog()))
        print(f"{catalogue_path(each).relative_to(ROOT)}: {len(missing)} of {len(found)} texts are not translated")
