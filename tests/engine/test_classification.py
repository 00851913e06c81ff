"""The classification step, and the classifier behind it."""

import io
import random
import subprocess
import sys

import numpy as np
import pytest

from tests.engine.batches import in_slices_of
from tests.engine.titles import as_csv, titles
from transformations import ConfigError, InputFile, Plan, Refusal, read_reference, run
from transformations.classification import examples
from transformations.classification.assignments import Assignments
from transformations.classification.classifier import Classifier
from transformations.classification.examples import Examples
from transformations.table.arrays import texts

STEP = {"type": "classification", "name": "category", "from": ["title"]}


def gathered(pairs):
    return Examples.gathered([Examples(*map(texts, zip(*pairs, strict=True)))], Examples.none())


@pytest.fixture
def classify(tmp_path):
    def classify(rows, known=None, **options):
        (tmp_path / "in.csv").write_text(rows)
        (tmp_path / "known.csv").write_text(known or as_csv(titles(120)))
        step = STEP | {"examples": {"list": "known", "column": "category"}} | options
        references = {"known": read_reference(InputFile(tmp_path / "known.csv"))}
        return run([InputFile(tmp_path / "in.csv")], Plan.parse({"steps": [step]}), references=references)

    return classify


@pytest.mark.parametrize("slice_rows", [2, 1000])
def test_only_empty_cells_are_filled_and_the_unsure_wait(classify, slice_rows, monkeypatch):
    monkeypatch.setattr(examples, "MOST_EXAMPLES", 110)
    rows = "sku,Title,Category\n1,Zeta CABLE,\n2,Zeta cable,own\n3,Zeta bulb, \n4,qqq,\n5,,\n6,cable lamp,\n7,—,\n"
    with in_slices_of(slice_rows):
        result = classify(rows, precision=0.95)
    assert result.table.columns["Category"].text.to_pylist() == ["cables", "own", "lamps"]
    keys = {cause["cause"].key.removeprefix("awaits_category"): cause["count"] for cause in result.report.causes}
    assert keys == {"": 1, ".unlike": 2, ".no_text": 1}
    assert (result.report.notices[0].code, result.report.notices[0].count) == ("categories_placed", 2)


def test_without_a_precision_each_row_waits_with_its_reason(classify):
    result = classify("title\nZeta wrench\n")
    assert not len(result.table)
    assert all(part in result.rejections(1)[0] for part in ('proposal "tools"', "confidence 9", " wrench "))


@pytest.mark.parametrize("known", [titles(4), [(title, "one") for title, _ in titles(50)], [("", "a")] * 9])
def test_too_few_examples_make_no_proposal(classify, known):
    result = classify("title\nZeta cable\n", as_csv(known), precision=0.9)
    assert result.report.causes[0]["cause"].key == "awaits_category.few_examples"


@pytest.mark.parametrize(
    "known", [titles(12), [("?" * n, str(n % 2)) for n in range(1, 9)], titles(3) * 200 + titles(6)]
)
def test_a_precision_that_the_examples_cannot_prove_places_nothing(classify, known):
    result = classify("title\nZeta cable\n", as_csv(known), precision=0.95)
    assert (len(result.table), result.report.notices[0].message.key) == (0, "categories_placed.none")


def test_the_examples_may_name_their_columns_otherwise(classify):
    known = as_csv(titles(120)).replace("title", "name")
    with pytest.raises(Refusal, match="title"):
        classify("title\nZeta cable\n", known)
    listed = {"list": "known", "column": "category", "from": ["name"]}
    assert len(classify("title\nZeta cable\n", known, examples=listed, precision=0.9).table) == 1


@pytest.mark.parametrize("options", [{"precision": 95}, {"precision": 1}, {"from": []}, {"from": ["Category"]}])
def test_senseless_options_are_refused(options):
    with pytest.raises(ConfigError):
        Plan.parse({"steps": [STEP | options]})


def test_variants_do_not_vouch_for_each_other():
    """Each article's category is arbitrary, so only its own variants could make the test look good."""
    chance = random.Random(1)
    names = ["".join(chance.choices("abcdefghijklmnop", k=14)) for _ in range(60)]
    pairs = [(f"{name} {size}", str(n % 3)) for n, name in enumerate(names) for size in ("s", "m", "l", "10", "12")]
    assert Classifier.trained(gathered(pairs)).calibration.achieved(0.95).percent_right is None


def test_an_answer_depends_on_neither_the_other_rows_nor_the_order_of_examples_nor_storing():
    pairs, chance = titles(90), random.Random(2)
    assert gathered(pairs).digest == gathered(pairs[::-1] + pairs[:9]).digest != gathered(pairs[3:]).digest
    trained = Classifier.trained(gathered(pairs))
    trained.save(file := io.BytesIO())
    loaded = Classifier.load(io.BytesIO(file.getvalue()))
    odd = ["".join(chance.choices("ab ü-電𝒳\u0301 cable", k=chance.randrange(20))) for _ in range(20)]
    together = trained.propose(texts(asked := [*odd, *(title for title, _ in titles(10, 5))]), 2)
    for row, text in enumerate(asked):
        alone = loaded.propose(texts([text]), 2)
        assert alone.confidences[0] == pytest.approx(together.confidences[row], abs=1e-5)
        assert alone.categories[0, 0] == together.categories[row, 0]


def test_of_too_many_examples_each_category_keeps_its_share(monkeypatch):
    monkeypatch.setattr(examples, "MOST_EXAMPLES", 10)
    kept = gathered([*((f"cable {n}", "cables") for n in range(99)), ("lamp", "lamps"), ("bulb", "lamps")])
    assert kept.categories.to_pylist() == ["cables"] * 8 + ["lamps"] * 2


def test_a_text_that_got_several_categories_settles_no_further_article():
    given = Assignments.of(np.arange(3), texts("ABC"), texts(["Adapter", "adapter", "Cord"]), texts(["x", "y", "z"]))
    assert given.of_texts(texts(["ADAPTER", "cord", ""])).to_pylist() == ["", "z", ""]
    assert given.of_articles(texts(["B", "D", ""])).to_pylist() == ["y", "", ""]


def test_other_runs_load_no_learning_library():
    code = "import sys, sdm.convert.command; sys.exit(bool({'scipy', 'sklearn'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def sureness(known, *new):
    return Classifier.trained(gathered(known)).propose(texts(new), 0).confidences


def test_a_large_category_does_not_take_a_small_one_that_resembles_it():
    known = titles(1200)
    reels = [title for title, kind in known if kind == "cables"]
    known = [(title, "reels" if title in reels[:6] else kind) for title, kind in known]
    assert np.median(sureness(known, *reels)) < 0.9 < sureness(known, "Volta red lamp blue")


def test_a_bare_brand_is_not_placed_by_long_examples():
    known = [(f"{title} Zeta" if kind == "lamps" else title, kind) for title, kind in titles(120)]
    long = [(f"{title} with extra {kind} fittings for home and workshop", kind) for title, kind in known]
    assert sureness(long, long[1][0]) > 0.9 > sureness(long, "Zeta")
