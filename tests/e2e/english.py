"""Finds English in what should be German, whether it lacks its translation or was never marked for one."""

import re
from collections import Counter
from pathlib import Path

import django
from babel.messages import mofile

from sdm import translations

PLACEHOLDER = re.compile(r"%\(\w+\)[a-z]|%[sd]|\{[^{}]*\}|<[^>]*>")
WORD = re.compile(r"[^\W\d_]{2,}")
NO_WORDS = r"\w+://\S+|\w+_\w+|…[\w-]+"  # addresses, codes, and the random ends of links
# The editor's library also draws a button and two inputs that the stylesheet never shows.
TEXTS_OF_A_PAGE = """() => {
  const texts = [document.title];
  for (const element of document.querySelectorAll("body *")) {
    if (element.closest("script, style, textarea, code, samp, .rjf-collapse-button, [data-look=hidden]")) continue;
    for (const node of element.childNodes) if (node.nodeType === Node.TEXT_NODE) texts.push(node.data);
    for (const name of ["title", "alt", "placeholder", "aria-label"]) texts.push(element.getAttribute(name));
    if (element.matches("input[type=submit], input[type=button]")) texts.push(element.value);
  }
  return texts.filter(text => text?.trim());
}"""


def texts_of_page(page):
    """Also those that are folded away or only read aloud."""
    return page.evaluate(TEXTS_OF_A_PAGE)


def texts_of_workbook(workbook):
    for sheet in workbook:
        yield sheet.title
        for cell in (cell for row in sheet for cell in row):
            yield from (str(cell.value or ""), cell.comment.text if cell.comment else "")
        for check in sheet.data_validations.dataValidation:
            yield from filter(None, (check.promptTitle, check.prompt, check.errorTitle, check.error))


def _pairs():
    """Each English text of SDM and of Django with its German, which is empty if there is none."""
    catalogues = [translations.read("de")]
    for part in ("conf", "contrib/admin", "contrib/auth"):
        for path in (Path(django.__file__).parent / part / "locale/de/LC_MESSAGES").glob("*.mo"):
            with path.open("rb") as file:
                catalogues.append(mofile.read_mo(file))
    for text in (text for catalogue in catalogues for text in catalogue if text.id):
        yield from zip(text.id, text.string, strict=False) if text.pluralizable else [(text.id, text.string or "")]


def _words(text):
    return tuple(WORD.findall(PLACEHOLDER.sub(" ", text).lower()))


class English:
    def __init__(self, users_data):
        pairs = [(_words(english), _words(german)) for english, german in _pairs()]
        self.texts = {english for english, _ in pairs} - {german for _, german in pairs} - {()}
        english, german = (Counter(word for pair in pairs for word in pair[side]) for side in (0, 1))
        # German texts quote a few English words, such as the "and" of an expression.
        self.words = {word for word, count in english.items() if count > 5 * german[word]}
        phrases = sorted(filter(None, users_data), key=len, reverse=True)
        self.data = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, phrases))})(?!\w)|{NO_WORDS}")

    def found_in(self, texts):
        """Those that have another German, and those with a word that is common only in English texts."""
        own = {" ".join(text.split()): _words(self.data.sub(" ", text)) for text in texts}
        return [text for text, words in own.items() if words in self.texts or self.words.intersection(words)]
