"""BMEcat, read by its meaning."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.columns import seeded
from tests.engine.helpers import convert, notices, records, refusal, rejected
from tests.engine.trade_files import assigned, bmecat, features, group, period, price, product, tags, variants
from transformations import ConfigError, Refusal
from transformations.options.checked_answers import answer_to
from transformations.suggest.mappings import Suggester

ON_A_DAY = {"conventions": {"today": ["2027-03-15"]}}
PER_100 = tags(PRODUCT_ORDER_DETAILS=tags(PRICE_QUANTITY=100))
BASE = tags(PRICE_UNIT="MTR", PRICE_UNIT_FACTOR=100)


def read(content, answers=(), **params):
    formats = [{"name": "test", "file_type": "bmecat", "params": params}]
    return convert(content, formats=formats, must_fit=True, corrections=ON_A_DAY, answers=list(answers))


def cells(result, *names):
    return [tuple(record[name] for name in names) for record in records(result)]


def test_a_price_for_another_country_is_not_the_catalogues():
    content = bmecat(product("A", period(price(10, TERRITORY="AT"))), header=tags(TERRITORY="DE"))
    assert "Which country is yours?" in refusal(content)
    assert [records(convert(content, answers=[answer_to("territory", code)]))[0]["price"] for code in ("AT", "DE")] == [
        "10",
        "",
    ]


@pytest.mark.parametrize(
    ("parts", "header", "params", "expected"),
    [
        (period(price(100)), tags(PRICE_FACTOR=0.6), {}, "60"),
        (period(price(100, PRICE_FACTOR=0.5)), tags(PRICE_FACTOR=0.6), {}, "50"),
        (PER_100 + period(price("17,50")), "", {}, "0.175"),
        (period(price("1.299")), "", {}, "1.299"),
        (period(price("1.299,5")), "", {}, "1299.5"),
        (period(price(10, PRICE_BASE=BASE)), "", {}, "0.1"),
        (PER_100 + period(price(10, PRICE_BASE=BASE)), "", {}, "0.1"),
        (period(price(10), price(6, "net_customer")), "", {}, "6"),
        (period(price(10), price(6, "net_customer")), "", {"price_types": ["net_list"]}, "10"),
        (period(price(10)) + period(price(6, "net_customer"), end="2026"), "", {}, "10"),
        (period(price(8, LOWER_BOUND=100), price(9, LOWER_BOUND=20)), "", {}, "9"),
        (period(price(1), end="2027-03") + period(price(2), start="2027-04-01T00:00:00Z"), "", {}, "1"),
        (period(price(1), end="14.03.2027") + period(price(2), start="2027-03-15"), "", {}, "2"),
        (period(price(1), end="2026-12-31"), "", {"valid_on": "2027-01-01"}, ""),
        (period(price(1, TERRITORY="DE"), price(2, TERRITORY="AT")), tags(TERRITORY="AT"), {}, "2"),
        (period(price(1), price(2, TERRITORY="AT")), "", {"territory": "at"}, "2"),
        (period(price(1), price(2, TERRITORY="AT")), "", {"territory": "DE"}, "1"),
        (period(price(1, PRICE_CURRENCY="CHF"), price(2)), "", {}, "2"),
        (period(price(3), price("3.00")), "", {}, "3"),
        (period(price("", "on_request")), "", {}, ""),
    ],
)
def test_the_price_of_one_order_unit(parts, header, params, expected):
    result = read(bmecat(product("A", parts), header=header), **params)
    assert (cells(result, "price"), result.report.questions) == ([(expected,)], [])


@pytest.mark.parametrize(
    ("parts", "option", "prices"),
    [
        (period(price(2), start="2027") + period(price(3), price(1)), "several_prices", ["1", "3", "2"]),
        (period(price(1, TERRITORY="DE"), price(2, "net_customer", TERRITORY="AT")), "territory", ["1", "2"]),
        (period(price(1), price(2, TERRITORY="AT")), "territory", ["2", "1"]),
        (period(price(1, PRICE_CURRENCY="CHF"), price(2, PRICE_CURRENCY="USD")), "currency", ["1", "2"]),
        (period(price(1), end="2025") + period(price(2), end="2026"), "out_of_date", ["2", ""]),
        (period(price(1), start="2028"), "out_of_date", ["1", ""]),
        (period(price(1, "nrp"), price(2, "gros_list")), "price_types", ["1", "2", ""]),
        (period(price("1,299")), "decimal_separator", ["1.299", "1299"]),
    ],
)
def test_each_answer_settles_its_doubt(parts, option, prices):
    content = bmecat(product("B", period(price(5))), product("A", parts))
    result = read(content)
    (question,) = result.report.questions
    assert (question.option, cells(result, "sku"), list(rejected(result))) == (option, [("B",)], [3])
    answered = [read(content, [answer_to(question.id, answer.value)]) for answer in question.answers]
    assert [(records(each)[1]["price"], each.report.questions) for each in answered] == [(p, []) for p in prices]


def test_an_unreadable_product_is_rejected_by_its_line():
    faulty = [period(price("ten")), period(price(1), end="2027-02-30"), period(price(1, PRICE_BASE=BASE))]
    faulty[2] += tags(PRODUCT_ORDER_DETAILS=tags(PRICE_QUANTITY=10))
    reasons = rejected(read(bmecat(product("ok"), *(product("A", each) for each in faulty), product(""))))
    assert sorted(reasons) == [3, 4, 5, 6]
    assert all(word in reasons[line] for line, word in {3: "ten", 4: "02-30", 5: '"10", "100"', 6: "number"}.items())


def test_a_suggested_mapping_takes_the_worked_out_prices():
    result = read(bmecat(product("A", PER_100, period(price(10), price(6, "net_customer")))))
    sources = [Suggester(result.table, ()).suggest([name])[0].source for name in ("Preis", "Listenpreis", "Nettopreis")]
    assert cells(result, *sources) == [("0.06", "0.1", "0.06")]


def test_a_day_must_be_one():
    with pytest.raises(ConfigError, match="not a day"):
        read(bmecat(product("A")), valid_on="1.6.2026")


def test_a_row_for_each_price_keeps_its_dates_and_tax():
    taxed = price(8, LOWER_BOUND=100, TAX_DETAILS=tags(TAX=0.19))
    result = read(bmecat(product("A", period(taxed, end="2020-01-01") + period(price(10)))), rows="prices")
    expected = [("8", "100", "2020-01-01", "0.19", "8|10"), ("10", "1", "", "", "8|10")]
    assert cells(result, "price", "from_quantity", "valid_until", "tax_rate", "prices") == expected


def test_features_by_language_reference_and_range():
    system = tags(ALLOWED_VALUE=tags(ALLOWED_VALUE_ID="V1", ALLOWED_VALUE_NAME="rot"))
    system += tags(CLASSIFICATION_SYSTEM_FEATURE_TEMPLATE=tags(FT_ID="F1", FT_NAME="Farbe"))
    own = features(
        '<FNAME lang="eng">Length</FNAME><FNAME lang="deu">Länge</FNAME>' + tags(FVALUE=5, FUNIT="MTR"),
        tags(FT_IDREF="F1", VALUE_IDREF="V1"),
        tags(FNAME="Netz", FVALUE=110) + tags(FVALUE=220, FUNIT="VLT", FEATURE=tags(FNAME="Pole", FVALUE=3)),
    )
    etim = features(tags(FNAME="EF1", FVALUE=-15) + tags(FVALUE=40), system="ETIM-9.0")
    content = bmecat(tags(CLASSIFICATION_SYSTEM=system), product("A", own, etim))
    names = ("Länge", "Farbe", "Netz", "Pole", "EF1", "etim_class", "feature_units")
    assert cells(read(content), *names) == [("5 MTR", "rot", "110 VLT|220 VLT", "3", "-15..40", "G1", "MTR||VLT||")]
    assert cells(read(content, language="en"), "Length", "title") == [("5 MTR", "Lamp")]


def test_variants_combine_in_their_order_and_share_the_category():
    own = features(variants("Size", 2, S="1", L="2"), variants("Colour", 1, red="-r"))
    groups = group(1, "All", kind="root") + group(2, "Light", 1) + group(3, "Lamps", 2)
    result = read(bmecat(groups, product("A", own), assigned("A", 3), assigned("A", 2)))
    path = "Light > Lamps|Light"
    assert cells(result, "sku", "Size", "Colour", "category") == [
        ("A-r1", "S", "red", path),
        ("A-r2", "L", "red", path),
    ]


def test_variants_past_the_limit_are_refused_before_they_are_made():
    own = features(*(variants(f"F{number}", number, a="a", b="b") for number in range(40)))
    assert "limit" in refusal(bmecat(product("A", own)))


def test_pictures_have_whole_addresses_and_the_main_one_leads():
    media = {"b.jpg": "detail", "a.pdf": "data_sheet", "logo.png": "logo", "https://x.example/c.png": "normal"}
    own = "".join(tags(MIME=tags(MIME_SOURCE=source, MIME_PURPOSE=purpose)) for source, purpose in media.items())
    etim = tags(**{"UDX.EDXF.MIME_INFO": tags(**{"UDX.EDXF.MIME": tags(**{"UDX.EDXF.MIME_SOURCE": "/d.jpg"})})})
    content = product("A", tags(MIME_INFO=own, USER_DEFINED_EXTENSIONS=etim))
    result = read(bmecat(content, header=tags(MIME_ROOT="https://l.example")))
    images = "https://x.example/c.png|https://l.example/b.jpg|https://l.example/d.jpg"
    assert cells(result, "images", "media_purposes") == [(images, "detail|data_sheet|logo|normal|")]


def test_version_1_2_needs_no_format_and_a_sender_ties_one():
    content = bmecat(product("A", period(price(2)))).replace("PRODUCT", "ARTICLE").replace("_PID", "_AID")
    result = convert("<?xml version='1.0'?><!-- by hand --><!DOCTYPE BMECAT SYSTEM 'x.dtd'>" + content)
    assert (cells(result, "sku", "price"), notices(result)) == ([("A", "2")], {})
    own = result.report.plain_format["params"]
    assert convert(content, own, must_fit=True).report.format == "test"
    assert "not from" in refusal(content.replace("Lumo", "Other"), own, must_fit=True)


@seeded(40)
@given(st.lists(st.tuples(st.integers(1, 99_999), st.integers(1, 500)), min_size=1, max_size=5), st.data())
def test_shuffled_tiers_give_one_price_and_a_cut_file_is_refused(tiers, data):
    tiers = {bound: Decimal(cents) / 100 for cents, bound in tiers}
    prices = data.draw(st.permutations([price(amount, LOWER_BOUND=bound) for bound, amount in tiers.items()]))
    parts = data.draw(st.permutations([PER_100, period(*prices), features(tags(FNAME="a", FVALUE="b"))]))
    content = bmecat(*data.draw(st.permutations([product("A", *parts), assigned("A", 1), group(1, "Lamps")])))
    ((found, category),) = cells(read(content), "price", "category")
    assert (Decimal(found), category) == (tiers[min(tiers)] / 100, "Lamps")
    with pytest.raises(Refusal, match="malformed at line"):
        read(content[: data.draw(st.integers(10, len(content) - 1))])
