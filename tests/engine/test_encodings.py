"""Text that is not UTF-8, and text that was decoded wrongly."""

import pytest

from tests.engine.helpers import convert, rows
from transformations import InputFile, Limits
from transformations.masterdata.options import parse_transformer
from transformations.readers.encoding import LENIENT
from transformations.suggest.probe import probe

POLISH = "Łącznik żółty|Śruba ocynkowana z łbem|Wąż ogrodowy"
WESTERN = (
    "Câble|Crème|Pièce|Ø 5 m²|µF|£5|½ Zoll|ÖL|Größe|Maß|à 3 €|Cañón nº 5|Kærlighed på ø|Ação|Caffè più|œillet|Bœuf|90°C"
    "|„Lübeck“|« chromé »|«\xa0chromé\xa0»|NESCAFÉ® Café|l’écrou|M8×40"
    "|m³/h|5mm²|Außenmaß|Rør|Sofá|está|Møre|ère|créées|Rohr Ø½ für Öl"
    "|DüsenÖl|diámetro|Tuyau Ø12|Schraube – groß|Preis/m³|TÜV|n°5|±5µm|Citroën|São João|CÂBLE"
)


def listed(names):
    return "sku;name\n" + "".join(f"{n};{name}\n" for n, name in enumerate(names.split("|")))


def names(result):
    return "|".join(name for _, name in rows(result)[1:])


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize("text", [*WESTERN.split("|"), WESTERN])
def test_western_text_raises_no_question(text, encoding):
    result = convert(listed(text).encode(encoding))
    assert (names(result), result.report.questions) == (text, [])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(
            (text, encoding)
            for text in (
                "Größe",
                "Müller",
                "Câble",
                "Clé à pipe",
                "Tür weiß",
                "Säge",
                "Ölpumpe",
                "Maßband",
                "Écrou fileté",
                "Pièce",
            )
            for encoding in ("cp850", "mac_roman")
        ),
        (POLISH, "cp1250"),
        ("Šroub černý|příruba", "cp1250"),
        ("Болт|Гайка", "cp1251"),
        ("Şalter güç ışık", "cp1254"),
    ],
)
def test_another_code_page_is_asked_and_offered(text, encoding):
    content = listed(f"Bolt|{text}").encode(encoding)
    result = convert(content)
    (question,) = result.report.questions
    assert (names(result), question.option, question.message.params["line"]) == ("Bolt", "encoding", 3)
    assert encoding in [answer.value for answer in question.answers]
    assert not any(convert(content, {"encoding": answer.value}).report.questions for answer in question.answers)
    assert names(convert(content, {"encoding": encoding})) == f"Bolt|{text}"


def test_another_alphabet_is_asked_with_the_detected_encoding_first():
    text = (
        "Болт оцинкованный|Гайка шестигранная|Шайба плоская|Винт самонарезающий|Кабель медный|Труба стальная"
        "|Ключ гаечный|Молоток слесарный|Сверло спиральное|Лента изоляционная|Краска белая|Замок навесной"
    )
    (question,) = convert(listed(f"Bolt|{text}").encode("cp1251")).report.questions
    assert (question.answers[0].value, question.answers[0].shows[0]) == ("cp1251", "Болт")


@pytest.mark.parametrize("text", ["Câble", "Größe 5 €", POLISH, "Болт", "l’écrou"])
@pytest.mark.parametrize("misread_as", ["latin-1", "cp1252"])
def test_text_that_was_encoded_twice(text, misread_as):
    garbled = text.encode().decode(misread_as, LENIENT)
    content = listed(f"Bolt|{garbled}")
    result = convert(content)
    assert (names(result), [question.option for question in result.report.questions]) == ("Bolt", ["garbled_text"])
    assert "row 3" in result.report.questions[0].message
    assert names(convert(content, {"garbled_text": "repair"})) == f"Bolt|{text}"
    assert names(convert(content, {"garbled_text": "keep"})) == f"Bolt|{garbled}"


def test_one_stray_byte_in_utf8_names_its_line():
    content = "sku;Größe\n1;Câble\n".encode() + b"2;caf\xe9\n"
    result = convert(content, {"columns": [{"name": "sku"}, {"name": "Größe"}], "garbled_text": "repair"})
    assert rows(result) == [["sku", "Größe"], ["1", "Câble"], ["2", "café"]]
    assert "Line 3" in convert(content.replace("sku;Größe".encode(), b"sku;name")).report.questions[0].message


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "latin-1"])
def test_a_configured_encoding_is_believed(encoding):
    assert names(convert(listed("é\x81|x").encode(encoding), {"encoding": encoding})) == "é\x81|x"


@pytest.mark.parametrize(("text", "encoding"), [("Größe", "cp850"), (POLISH, "cp1250"), ("Болт|Гайка", "cp1251")])
def test_a_probe_proposes_no_encoding_that_is_in_doubt(text, encoding, tmp_path):
    (tmp_path / "delivery").write_bytes(listed(f"Bolt|{text}").encode(encoding))
    found = probe(InputFile(tmp_path / "delivery"), parse_transformer("articles", {}), Limits(), tmp_path)
    assert found["reader"] == {"delimiter": ";"}
