"""Rows get their pictures from a delivered ZIP, and outputs bundle them."""

import io
import random
import zipfile

import pytest

from tests.engine.helpers import convert, notices, records, refusal, rejected, zipped
from transformations import InputFile, Plan, run

NAMED = {"type": "pictures", "name": "image"}
BY_CODE = {"type": "pictures", "name": "image", "named_after": "sku"}


def matched(table, pictures, step=NAMED):
    result = convert(zipped({"articles.csv": table, **pictures}), steps=[step], name="all.zip")
    cells = {row["sku"]: row["image"].split("|") for row in records(result)}
    return result, {sku: [path.rpartition("/")[2] for path in paths if path] for sku, paths in cells.items()}


@pytest.mark.parametrize(
    ("cell", "found"),
    [
        ("Front.jpg", ["Front.jpg"]),
        (" FRONT.JPG ", ["Front.jpg"]),
        ("C:\\photos\\front.jpg", ["Front.jpg"]),
        ("front", ["Front.jpg"]),
        ("front.tif", ["Front.jpg"]),
        ("back, 1,5 m.png; front.jpg", ["back, 1,5 m.png", "Front.jpg"]),
        ("tu\u0308r.jpg|https://x.test/a.jpg", ["tür.jpg", "a.jpg"]),
        ("", []),
    ],
)
def test_a_name_is_found_however_it_is_written(cell, found):
    pictures = {"img/Front.jpg": "1", "img/back, 1,5 m.png": "2", "tür.jpg": "3"}
    assert matched(f"sku\timage\nA\t{cell}\nB\t\n", pictures)[1] == {"A": found, "B": []}


def test_missing_and_unused_pictures_are_reported():
    table, pictures = "sku;image\nA;a.jpg|gone.jpg\nB;void.jpg\n", {"a.jpg": "1", "spare.jpg": "2", "void.jpg": ""}
    result, found = matched(table, pictures)
    assert found == {"A": ["a.jpg"], "B": []}
    assert result.report.missing_pictures == ["gone.jpg", "void.jpg"]
    assert result.report.unused_pictures == ["spare.jpg", "void.jpg"]
    assert [notices(result)[code].count for code in ("missing_pictures", "unused_pictures")] == [2, 2]
    assert '"gone.jpg" was not delivered' in rejected(matched(table, pictures, NAMED | {"missing": "reject"})[0])[2]


def test_two_pictures_of_one_name_are_never_guessed():
    table, pictures = "sku;image\nA;a.jpg\nB;small/a.jpg\n", {"large/a.jpg": "1", "small/a.jpg": "2"}
    result, found = matched(table, pictures)
    assert "several different pictures" in rejected(result)[2] and list(found) == ["B"]
    assert result.report.unused_pictures == ["large/a.jpg"]
    assert matched(table, pictures, NAMED | {"folder": "Large"})[0].report.unused_pictures == ["small/a.jpg"]


def test_pictures_that_are_named_after_their_article():
    names = ["7_10.jpg", "7_2.jpg", "7.jpg", "7_1.jpg", "70.jpg", "7-3.jpg", "ab (2).png"]
    result, found = matched("sku;x\n7;a\n7_1;b\nAB;c\n9;d\n", {name: name for name in names}, BY_CODE)
    assert found == {"7": ["7.jpg", "7_2.jpg", "7_10.jpg"], "7_1": ["7_1.jpg"], "AB": ["ab (2).png"], "9": []}
    assert (result.report.missing_pictures, result.report.unused_pictures) == (["9"], ["70.jpg", "7-3.jpg"])
    assert "already has a column" in refusal("sku;image\n7;a\n", steps=[BY_CODE])


@pytest.mark.parametrize("file_type", ["csv", "xlsx"])
def test_a_bundle_holds_exactly_the_pictures_that_its_cells_name(tmp_path, file_type):
    chance = random.Random(file_type)
    pictures = {f"p{n}.jpg": chance.randbytes(1) for n in range(60)}
    wanted = {f"A{n}": chance.sample(list(pictures), chance.randrange(3)) for n in range(20)}
    table = "sku;image\n" + "".join(f"{sku};{'|'.join(names)}\n" for sku, names in wanted.items())
    (file := tmp_path / "all.zip").write_bytes(zipped({"a.csv": table, **pictures}))
    output = {"name": "shop", "file_type": file_type, "params": {"with_pictures": True}}
    result = run([InputFile(file)], plan := Plan.parse({"steps": [NAMED], "outputs": [output]}))
    result.write(plan.outputs[0], target := io.BytesIO())
    with zipfile.ZipFile(target) as bundle:
        cells = {row["sku"]: row["image"] for row in records(convert(bundle.read(f"shop.{file_type}")))}
        paths = {sku: list(filter(None, cell.split("|"))) for sku, cell in cells.items()}
        assert {sku: list(map(bundle.read, own)) for sku, own in paths.items()} == {
            sku: [pictures[name] for name in names] for sku, names in wanted.items()
        }
        assert sorted(bundle.namelist()[1:]) == sorted({path for own in paths.values() for path in own})
    assert plan.outputs[0].file_name == "shop.zip"
