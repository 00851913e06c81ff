"""ZIP and gzip archives."""

import gzip
import io
import random
import warnings
import zipfile

import pytest

from tests.engine.helpers import convert, notices, records, refusal, rows, workbook, zipped
from transformations import InputFile, Limits, Plan, Refusal, run
from transformations.suggest.formats.choices import Choices
from transformations.suggest.formats.look import look_at
from transformations.suggest.formats.sample import write_sample

PLAIN, TABLE = "sku,name\n001,Bolt\n002,Nut\n", [["sku", "name"], ["001", "Bolt"], ["002", "Nut"]]
OTHER = "sku,name\n003,Saw\n"


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(PLAIN.encode()),
        gzip.compress(PLAIN[:12].encode()) + gzip.compress(PLAIN[12:].encode()),
        zipped({"a/": "", "a/list.csv": PLAIN, "__MACOSX/a/._list.csv": "x", "a/.DS_Store": "x", "~$list.xlsx": "x"}),
        zipped({"..\\..\\C:\\list.csv": PLAIN, "README.txt": "Dear customer", "terms": "%PDF-1.7"}),
        zipped({"inner.zip": zipped({"list.csv.gz": gzip.compress(PLAIN.encode())})}),
        zipped({"list.xlsx": workbook(S=TABLE)}),
        zipped({"content.xml": PLAIN}),
    ],
)
def test_the_only_table_is_read(content):
    assert rows(convert(content)) == TABLE


def test_several_tables_are_a_question_whose_answer_finds_next_months_file():
    with pytest.raises(Refusal) as asked:
        convert(zipped({"2027-01/prices_2027-01.csv": PLAIN, "2027-01/stock[1].csv": OTHER}))
    (question,) = asked.value.questions
    assert [answer.value for answer in question.answers] == ["prices_*.csv", "stock[[]1].csv"]
    following = zipped({"2027-02/Prices_2027-02.CSV": PLAIN, "2027-02/stock[1].csv": OTHER})
    result = convert(following, {"file_in_zip": "prices_*.csv"})
    assert (rows(result), notices(result)["files_not_read"].places) == (TABLE, ["2027-02/stock[1].csv"])
    assert rows(convert(following, answers=[{"option": "file_in_zip", "value": "stock[[]1].csv"}]))[1][0] == "003"


def test_a_pattern_that_finds_two_tables_settles_nothing():
    assert "several tables" in refusal(zipped({"a1.csv": PLAIN, "a2.csv": OTHER}), {"file_in_zip": "a*.csv"})


def test_a_name_that_is_used_twice_is_two_tables():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive, warnings.catch_warnings(action="ignore"):
        archive.writestr("a.csv", PLAIN)
        archive.writestr("a.csv", OTHER)
    assert "several tables" in refusal(content.getvalue())


@pytest.mark.parametrize(
    "config", [{"file_name_patterns": ["a*.csv", "b*.csv"]}, {"file_reader_kwargs": {"file_in_zip": "*"}}]
)
def test_a_lists_several_files(config):
    given = {"list_type": "articles", "config": {"columns": {"article_id1": "sku", "description": "name"}, **config}}
    result = convert(zipped({"a1.csv": PLAIN, "b1.csv": OTHER}), list_import=given)
    assert result.table.columns["article_id1"].text.to_pylist() == ["001", "002", "003"]


def test_a_set_of_datanorm_files_is_one_delivery(tmp_path):
    header = "V 010127" + "Artikelstamm".ljust(115) + "04EUR\r\n"
    files = {
        "DATANORM.001": header + "A;N;0042;00;Kabel;;1;0;m;8950;R1;01;;\r\n",
        "DATPREIS.001": header + "P;A;0042;1;9900;;;;;;;\r\n",
    }
    assert [(row["sku"], float(row["price"])) for row in records(convert(zipped(files)))] == [("0042", 99)]
    (tmp_path / "in").write_bytes(zipped(files))
    write_sample(InputFile(tmp_path / "in"), tmp_path / "sample", Limits(), print)
    preview = look_at(InputFile(tmp_path / "sample"), Choices(), Limits()).preview
    assert float(preview["rows"][0][preview["columns"].index("price")]) == 99


def test_pictures_are_kept_under_harmless_names(tmp_path):
    (tmp_path / "in").write_bytes(
        zipped({"a.csv": PLAIN, "/../img/1.JPG": b"one", "more.zip": zipped({"2.png": b"two"})})
    )
    result = run([InputFile(tmp_path / "in")], Plan())
    result.save(tmp_path)
    with zipfile.ZipFile(tmp_path / "pictures.zip") as kept:
        assert {name: kept.read(name) for name in kept.namelist()} == {"img/1.JPG": b"one", "more.zip/2.png": b"two"}
        assert (result.report.pictures, result.report.picture_count) == (kept.namelist(), 2)


def test_the_limits_hold_across_nested_archives():
    half = gzip.compress(b"a,b\n" + b"1,2\n" * 150_000)
    assert "unpacks to more" in refusal(zipped({"a.gz": half, "b.gz": half}), limits=Limits(unpacked_bytes=10**6))
    assert "unpacks to more" in refusal(half, limits=Limits(file_bytes=10**5))
    deep = zipped({"a.csv": PLAIN})
    for _ in range(3):
        deep = zipped({"a.zip": deep})
    assert "too deep" in refusal(deep)


def test_what_cannot_be_read_is_named():
    locked = bytearray(zipped({"a.csv": PLAIN}))
    locked[locked.index(b"PK\x01\x02") + 8] |= 1
    assert '"a.csv" in the archive is protected' in refusal(bytes(locked))
    assert 'only "1.jpg"' in refusal(zipped({"1.jpg": "x"}))
    assert "archive is empty" in refusal(zipped({}))


@pytest.mark.parametrize("content", [zipped({"a.csv": PLAIN}), gzip.compress(PLAIN.encode())])
def test_damage_never_gives_other_rows(content):
    chance = random.Random(1)
    for _ in range(200):
        damaged = bytearray(content)
        if chance.random() < 0.3:
            del damaged[chance.randrange(5, len(damaged)) :]
        else:
            damaged[chance.randrange(4, len(damaged))] = chance.randrange(256)
        try:
            result = convert(bytes(damaged), name="in.zip")
        except Refusal:
            continue
        assert rows(result) == TABLE
