"""Whether the detected code page of a text can be trusted. The detector errs on few words, and knows no DOS or Mac."""

from __future__ import annotations

import codecs
import re

WESTERN = "cp1252"
# As browsers read it: the five bytes that Windows leaves out stand for themselves.
WESTERN_CHARACTERS = "".join(bytes([byte]).decode(WESTERN, "ignore") or chr(byte) for byte in range(256))
UNDETECTABLE = ("cp850", "mac_roman")
ENOUGH_WORDS = 20
WORD = re.compile(rb"[A-Za-z\x80-\xff]+")
UTF8_PAIR = re.compile(rb"[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\x84][\x80-\xbf]")
# The accents of French, German, Spanish, Portuguese, Italian, Dutch and the Nordic languages.
ALPHABETS = ("àâæçéèêëîïôœùûü", "äöüßé", "áéíñóúüç", "áàâãçéêíóôõú", "àèéìòù", "åæøäöé")
SMALL, CAPITAL = "a-zß-öø-ÿœšž", "A-ZÀ-ÖØ-ÞŒŠŽŸ"
LETTER = f"[{SMALL}{CAPITAL}]"
NOT_WESTERN = "|".join(
    (
        "[\x80-\x9fƒˆ˜¤¦¨¯¸¬¶─-▓]",
        f"{LETTER}[‚„†‡‰‹›¡¢£¥§©«±¹¿÷”“]+[{SMALL}]",
        f"[{SMALL}][³¾¼][{SMALL}]{{2}}|^[†‡‰£¥³¹¾][{SMALL}]{{3}}|{LETTER}{{2}}[‚‡‰§¹]$|[{SMALL}]{{3}}[³¿]$",
        f"[{SMALL}][À-ÖÙ-ÞŒŠŽŸ](?![{SMALL}])|{LETTER}[ŠŽŸ]",
        "[ðþýÐÞÝšž]|Ÿ[a-z]|Ž[b-df-hj-np-tv-z]|[œŒ](?![uUiIdDnNlL])|õ(?!e)|ãe?[b-df-hj-np-rtv-z]",
        "[À-ÖØ-öø-ÿ]{4}|^[À-ÖØ-öø-ÿ]{3}$|(?:[aou]|ei|ie)á|^è(?!re)[a-z]{2}|[aeoy]è|è[aeiou]|[a-z]ø[íeia]$",
    )
)


def as_western(data: bytes) -> str:
    return codecs.charmap_decode(data, "strict", WESTERN_CHARACTERS)[0]


def western_bytes(text: str) -> bytes:
    return bytes(ord(character) if character <= "\xff" else WESTERN_CHARACTERS.index(character) for character in text)


def judge_code_page(sample: bytes) -> tuple[str, dict[str, list[str]], bytes]:
    """The encoding to read with. If it is in doubt, also how each likely one reads some words, and the first word."""
    from chardetng_py import detect  # type: ignore[import-untyped]

    detected = _known(detect(sample))
    words = [word for word in dict.fromkeys(WORD.findall(UTF8_PAIR.sub(b"", sample))) if not word.isascii()]
    odd = [word for word in words if _is_odd(as_western(word))]
    differing = [word for word in words if word.decode(detected, "replace") != as_western(word)]
    is_ample = detected != WESTERN and sum(len(word) > 3 for word in differing) >= ENOUGH_WORDS
    if is_ample and odd and not any(_fewer_odd(words, other, len(odd) // 10) for other in UNDETECTABLE):
        return detected, {}, b""
    # A few foreign names in a long list are no sign of another code page.
    if not is_ample and len(odd) * 10 <= len(words) and not (detected != WESTERN and odd):
        return WESTERN, {}, b""
    shown = (odd or differing)[:3]
    likely = dict.fromkeys((detected, *UNDETECTABLE, "cp1250", "cp1251", WESTERN))
    rivals = {name: [word.decode(name, "replace") for word in shown] for name in likely if _reads(sample, name)}
    return WESTERN, {**rivals, WESTERN: [as_western(word) for word in shown]}, shown[0]


def _known(encoding: str) -> str:
    name = codecs.lookup(encoding.replace("windows-874", "cp874")).name
    return "cp932" if name == "shift_jis" else name


def _is_odd(word: str) -> bool:
    accents = set(re.findall("[ß-öø-ÿœ]", word.lower().lstrip("ø")))
    return bool(re.search(NOT_WESTERN, word)) or not any(accents <= set(alphabet) for alphabet in ALPHABETS)


def _fewer_odd(words: list[bytes], encoding: str, most: int) -> bool:
    read = (word.decode(encoding) for word in words)
    return sum(_is_odd(word) or not word.isalpha() for word in read) <= most


def _reads(sample: bytes, encoding: str) -> bool:
    try:
        sample.decode(encoding)
    except UnicodeError:
        return False
    return True
