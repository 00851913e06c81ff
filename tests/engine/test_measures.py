"""The measure and url types, conditions on fields, and what is extracted from titles."""

from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.columns import seeded
from tests.engine.helpers import convert, notices, records, rejected
from tests.engine.test_articles import Supplier
from tests.engine.test_values_from_lists import COLOUR, chosen, colours, normalize, table_of
from transformations import ConfigError, Plan
from transformations.options.units import find_unit, units
from transformations.table.reference import Reference


def cells(texts, steps, **plan):
    content = "id\tv\n" + "".join(f'r{n}\t"{text.replace(chr(34), chr(34) * 2)}"\n' for n, text in enumerate(texts))
    return convert(content, {"separator": "\t"}, steps=steps, **plan)


def outcome(texts, **field):
    """Each text's value, or the reason for its rejection."""
    result = cells(texts, normalize(**field))
    values, reasons = {row["id"]: row["v"] for row in records(result)}, rejected(result)
    return {text: values.get(f"r{n}") or reasons.get(n + 2, "") for n, text in enumerate(texts)}


@pytest.mark.parametrize(
    ("unit", "expected"),
    [
        ("g", {"1,5 KG": "1500", "1.500 g": "1500", "2 Kilo": "2000", "3 grammes": "3", "500 MG": "0.5", "": ""}),
        ("g", {"1 500 g": "1500", "1'500g": "1500", "½ kg": "500", "2 lbs.": "907.18474", "1.25 TNE": "1250000"}),
        (
            "mm",
            {'1/2"': "12.7", "1 1/4 Zoll": "31.75", "1-1/2 in": "38.1", "2¾''": "69.85", "5 MM": "5", "3 μm": "0.003"},
        ),
        ("g", {"5 (kg)": "5000", "5 [g]": "5", "10 dag": "100"}),
        ("V", {"12 V=": "12", "24 V/DC": "24"}),
        ("m²", {"2 m2": "2", "5000 CM^2": "0.5", "3 qm": "3", "1 mètres carrés": "1", "1 sq. ft.": "0.09290304"}),
        ("l", {"750 ML": "0.75", "1 m³": "1000", "33cl": "0.33", "1 GLL": "3.785411784"}),
        ("°C", {"212 °F": "100", "-40°F": "-40", "300 K": "26.85", "−5 ºC": "-5", "20 Grad Celsius": "20"}),
        ("W", {"2 KW": "2000", "9w": "9", "5 mW": "0.005", "1 MW": "1000000"}),
        ("Nm", {"50 nm": "50", "50 NM": "50"}),
        ("Hz", {"3 MHZ": "3000000", "2 mhz": "2000000"}),
        ("rpm", {"1400 U/min": "1400", "900 1/min": "900", "50 min⁻¹": "50"}),
    ],
)
def test_measures_as_people_write_them(unit, expected):
    assert outcome(list(expected), type="measure", unit=unit) == expected


@pytest.mark.parametrize(
    ("unit", "says", "texts"),
    [
        ("W", "may mean different amounts", ["5 mw", "5 Mw", "2 hp"]),
        ("kg", "may mean different amounts", ["1 ton", "1 Pfund", "2 Mg"]),
        ("V", "is a range", ["220-240 V", "12/24V", "12 V - 24 V", "5 bis 12 V", "< 5 V", "1/2 V"]),
        ("mm", "cannot be converted", ["5 Nm", "5 kg", "5 mm²"]),
        ("mm", "is not known", ["5 Ellen"]),
        ("mm", "has no unit", ["5"]),
        ("mm", "not one number", ["long", "10 x 20 x 30 cm", "ca. 5 mm", "1.2.3 mm"]),
    ],
)
def test_what_is_no_clear_measure_is_rejected(unit, says, texts):
    assert {text: found for text, found in outcome(texts, type="measure", unit=unit).items() if says not in found} == {}


def test_a_mark_that_nothing_settles_is_asked_about():
    result = cells(["1.500 g", "2 kg"], normalize(type="measure", unit="g"))
    (question,) = result.report.questions
    assert [answer.value for answer in question.answers] == [",", "."] and "1.500 g → 1500 g" in str(question.answers)
    answers = [{"option": "decimal_separator", "value": ","}]
    assert records(cells(["1.500 g"], normalize(type="measure", unit="g"), answers=answers))[0]["v"] == "1500"


def test_a_filtered_row_still_proves_the_mark():
    steps = [{"type": "filter", "keep": "id != 'r0'"}, *normalize(type="measure", unit="g")]
    assert records(cells(["0,5 kg", "1.500 g"], steps))[0]["v"] == "1500"


def test_a_conversion_that_never_ends_says_so():
    result = cells(["100 mm", "254 mm"], normalize(type="measure", unit="in"))
    assert [row["v"] for row in records(result)] == ["3.93700787401575", "10"]
    assert notices(result)["rounded"].count == 1
    assert outcome(["100 °F"], type="measure", unit="°C", decimals=1) == {"100 °F": "37.8"}


def test_the_cells_unit_then_the_columns_then_the_default():
    steps = normalize(type="measure", unit="mm", unit_from="u", default_unit="cm")
    result = convert("v;u\n2 m;MMT\n2;Meter\n2;\n2;box\n", steps=steps)
    assert [row["v"] for row in records(result)] == ["2000", "2000", "20"]
    assert 'the unit "box"' in rejected(result)[5]


def test_text_transformations_leave_measures_alone():
    changes = [{"name": "regex", "pattern": r"^ca\. "}, {"name": "add_unit", "unit": "kW"}]
    assert outcome(["ca. 5 W", "2"], type="measure", unit="W", transformations=changes) == {"ca. 5 W": "5", "2": "2000"}
    upper = [{"name": "capitalize", "which": "all"}]
    assert outcome(["5 mW"], type="measure", unit="W", transformations=upper) == {"5 mW": "0.005"}


def test_every_spelling_in_the_table_means_its_own_unit():
    spellings = [(each, unit) for unit in units() for each in (*unit.symbols, *unit.words, *unit.codes)]
    assert [each for each, unit in spellings if find_unit(each, unit.kind) != unit] == []
    assert [unit for unit in units() if find_unit(unit.symbol) != unit] == []


@seeded(60)
@given(st.sampled_from(units()), st.data(), st.decimals(-(10**9), 10**9, places=4))
def test_conversions_agree_with_fractions(unit, data, number):
    to = data.draw(st.sampled_from([each for each in units() if each.kind == unit.kind]))
    (found,) = outcome([f"{number:f} {unit.symbol}"], type="measure", unit=to.symbol).values()
    factor, shift = unit.conversion(to)
    exact = Fraction(number) * factor + shift
    assert abs(Fraction(Decimal(found)) - exact) <= (abs(exact) / 10**14 if 10**60 % exact.denominator else 0)


@pytest.mark.parametrize("field", [{}, {"unit": "ell"}, {"unit": "mw"}, {"unit": "g", "default_unit": "m"}])
def test_a_measure_needs_a_clear_unit(field):
    with pytest.raises(ConfigError):
        Plan.parse({"steps": normalize(type="measure", **field)})


def test_addresses():
    good = {
        " HTTP://Example.com/a b.jpg?x=%20#y": "http://Example.com/a%20b.jpg?x=%20#y",
        "https://bücher.de:8/ä": None,
    }
    assert outcome(list(good), type="url") == {text: value or text for text, value in good.items()}
    bad = ["www.example.com/a", "ftp://a.de/b", "https://", "https://a b.de/", "https://a.de\\b", "http://a.de/\nb"]
    assert all("not a web address" in reason for reason in outcome(bad, type="url").values())
    two = ["http://a.de/1|http://a.de/2 3", "http://a.de/1, http://a.de/2 3"]
    assert all("several web addresses" in reason for reason in outcome(two, type="url").values())
    assert set(outcome(two, type="url", multiple=True).values()) == {"http://a.de/1|http://a.de/2%203"}
    assert "not a web address" in outcome(["http://a.de/1|b.jpg"], type="url", multiple=True).popitem()[1]


def test_rules_hold_only_when():
    rules = [{"name": "unique"}, {"name": "max_length", "threshold": 1}]
    steps = normalize(requirement_level="required", rules=rules, when="kind == 'a'")
    assert list(rejected(convert("kind,v\nb,1\na,1\na,1\nb,22\na,33\nb,\na,\n", steps=steps))) == [4, 6, 8]


def test_a_condition_that_cannot_be_worked_out_rejects_its_row():
    steps = normalize(requirement_level="required", when="n * 2 > 5")
    assert list(rejected(convert("n,v\n1,\nmany,x\n", steps=steps))) == [3]


def extracted(texts, references=None, choices=(), **field):
    steps = [{"type": "extraction", "fields": [{"name": "x", "from": "v", **field}]}]
    result = cells(texts, steps, references=references, choices=list(choices))
    return {row["v"]: row["x"] for row in records(result)}


@pytest.mark.parametrize(
    ("unit", "expected"),
    [
        (
            "V",
            {"Screw V2A": "", "220-240V": "", "220 240 V": "", "12/24 V": "", "12V - 24V, 5 V": "", "9W/230V": "230"},
        ),
        ("V", {"Plug 230V/16A": "230", "24VDC relay": "24", "KG-39V": "", "18-Volt-Akku": "18", "Serie 6 12 V": "12"}),
        ("A", {"V2A V4A": "", "DIN 125 A": "", "Klasse 4 A++": "", "16A": "16", "300mA": "0.3"}),
        ("mm²", {"NYM-J 3x1,5 mm² 100m": "1.5", "5G2,5mm2": "2.5", "3 x 0.75 qmm": "0.75"}),
        ("mm", {"NYM-J 3x1,5 mm² 100m": "100000", "M8x40": "", "M8x40mm": "40", "5 in 1": "", "3 in weiß": ""}),
        ("mm", {'Bit 1/4" x 25': "6.35", "1 1/2 Zoll": "38.1", "TV 10in, black": "254", "10 x 20 cm": "", "5 m/s": ""}),
        ("mm", {"3M Tape": "", "3M TAPE": "", "KABEL 5M": "5000", "IPL 60 m. Schraube": "", 'Typ "Max 2"': ""}),
        ("mm", {"Band 19 mm x 20 m": "19", "Ø12mm": "12", "50 Nm": "", "1.250 mm": "", "L=2,5m": "2500"}),
        ("W", {"Heater 1.500 W": "1500", "1,500W": "1500", "1 500 W": "", "2x36W": "36", "10 W/m": "", "5 mw": ""}),
        ("g", {"Phone 4G": "", "phone 4g": "", "Hefe 5g": "5", "LEIM 500G": "500", "80 g/m²": "", "1,5KG": "1500"}),
        ("°C", {"LED 2700K": "", "bis -20 °C": "-20", "-20°C bis +60°C": "", "USB 3 C": ""}),
        ("K", {"TV 4K": "", "2700K 60°C": "2700", "4.000 K": "4000", "Core i7 8700K": "", "A10 7870K": ""}),
        ("V", {"Amica EGSP 14668 V": "", "Golf 1.6 16V": "", "Kabel NYY 1000 V": "1000", "Akku 2,0 Ah 16V": "16"}),
        ("h", {"Fridge 166h x 55w": "", "MWG 2281 H": "", "10kg/24h": "", "1 h 30 min": "", "Akku 8h": "8"}),
        ("W", {"152h x 54w": "", "BLF 8121 W": "", "Öl 5W 30": "", "LASER 5MW": "", "Föhn HD 1875 W": "1875"}),
        ("g", {"Nikkor f3.5 4.5g": "", "Router 4g LTE": "", "Xeon 6130t": "", "5 t-shirts": "", "Tee 1134 g": "1134"}),
        ("g", {"1 kg 500 g": "", "5 lb 3 oz": "", "80 g / m²": "", "80 g pro m2": "", "Nitril 100 Gr. M": ""}),
        ("mm", {"5 ft 3 in": "", "5' 3\"": "", "1 m 50": "", "50 NM": "", "10 oder 20 mm": "", "10, 20, 30 mm": ""}),
        ("l", {"Jeans W32 34L": "", "Regal 80 L x 40 B": "", "Eimer 10L": "10", "Kanister 5 l / blau": "5"}),
        ("V", {"alcatel 3v": "", "Nokia 3310 charger 5V": "5", "Smartphone with 5v/2a charger": "5"}),
        ("A", {"Honor 7A blue": "", "Pixel 3A": "", "Zenfone 4 Max 5.5": "", "Redmi charger 2A": "2", "4 mA": "0.004"}),
        ("A", {"Fridge 70 30 A": "", "KT 634 A Kühlschrank": "", "Candy 80 A rated": "", "Fridge plug 13A": "13"}),
        ("A", {"KGIE 1163 A": "", "Redmi Note 5A": "", "Busbar 1250 A": "1250", "SICHERUNG 16 A": "16"}),
        ("g", {"oneplus 5t": "", "Alcatel 10.16G": "", "Smartphone 2GB 16g": "", "Mobile phone 2.8 91.8g": "91.8"}),
        ("l", {"Trooper 445L smartphone": "", "Xperia 1L": "", "Dry bag for a smartphone, 2 l": "2"}),
        ("A", {"Cat.6A Kabel": "", "Klasse 1A": "", "230 V / 6A": "6"}),
    ],
)
def test_measures_in_titles(unit, expected):
    assert extracted(list(expected), unit=unit) == expected


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Box 10x20x30cm", ["100", "200", "300"]),
        ("Band 19 mm x 2 m", ["19", "2000", ""]),
        ("3x2 Set, B 40 x H 1,5 cm", ["400", "15", ""]),
        ("Cable 3x1,5 mm²", ["", "", ""]),
        ("M8x40 mm", ["", "", ""]),
        ("10 x 20-30 cm", ["", "", ""]),
        ("1 x 2 x 3 x 4 cm", ["", "", ""]),
        ("6 x 0,75 l", ["", "", ""]),
    ],
)
def test_dimensions(title, expected):
    assert [extracted([title], unit="mm", position=n)[title] for n in (1, 2, 3)] == expected


def test_a_lists_values_in_titles():
    expected = {
        "Dose REINWEISS/alpin": "white",
        "Dose weiß (blanc)": "white",
        "Dose rot-weiß": "",
        "Lampe hell": "",
        "Karotte": "",
        "Lack schwarz matt, 1l": "black",
        "schwarz und matt": "",
        "Rot Kreuz Tasche gruen": "green",
        "": "",
    }
    assert extracted(list(expected), colours(), [chosen(**{"Rot Kreuz": ""})], options_from=COLOUR) == expected


def test_part_of_a_word_or_of_another_value_is_no_value():
    listed = {"colours": Reference.of(table_of(code=["S", "M", "L", "XL", "A++", "9010", "X-S"]), "1")}
    expected = {"MEN'S SHIRT XL": "XL", "U.S. Polo Gr.M": "M", "Top X-S": "X-S", "TV A++": "A++", "Shirt-L": "L"}
    expected |= dict.fromkeys(["TV A+++", "Eimer 10 L", "Shirt 3-XL", "Shirt S-M", "M-Klasse", "9010,5 kg"], "")
    assert extracted(list(expected), listed, options_from={"list": "colours", "column": "code"}) == expected


def test_a_stored_measure_keeps_its_reading():
    supplier = Supplier(own=(), shared=normalize(type="measure", unit="g"), guards=[])
    supplier.deliver("sku;v;stock\n1;1.500g;1\n2;0,5 kg;1\n")
    supplier.update("sku;stock\n1;2\n")
    supplier.update("sku;v\n2;1.5 kg\n")
    supplier.rework()
    assert supplier.live == {"1": ["1500", "2"], "2": ["1500", "1"]}


def test_unique_among_live_articles_holds_only_when():
    supplier = Supplier(own=(), shared=normalize(rules=[{"name": "unique"}], when="kind == 'a'"), guards=[])
    supplier.deliver("sku,kind,v\n1,a,x\n2,b,y\n")
    assert list(rejected(supplier.update("sku,kind,v\n3,b,x\n4,a,y\n5,a,x\n").result)) == [4]
