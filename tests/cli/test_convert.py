"""The real `convert` command."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

MANAGE = Path(__file__).parents[2] / "manage.py"
NUMBERS = [{"type": "normalization", "fields": [{"name": "price", "type": "number"}]}]


@pytest.fixture
def command(tmp_path):
    (tmp_path / "in.csv").write_text("sku;price\n007;1,5\né;ask\n", encoding="utf-8")
    (tmp_path / "steps.json").write_text(json.dumps(NUMBERS))

    def call(*arguments, **environment):
        line = [sys.executable, MANAGE, "convert", *arguments]
        done = subprocess.run(line, cwd=tmp_path, env=os.environ | environment, capture_output=True, encoding="utf-8")
        assert "Traceback" not in done.stderr
        return done

    return call


def test_done_without_django(command):
    done = command("in.csv", PYTHONPROFILEIMPORTTIME="1", LC_ALL="C")
    assert (done.returncode, done.stdout) == (0, 'sku,price\n007,"1,5"\né,ask\n')
    assert "pyarrow" in done.stderr
    assert "django" not in done.stderr


def test_rejected_rows(command, tmp_path):
    done = command("in.csv", "--steps", "steps.json", "-o", "out.jsonl", "--rejects", "r.csv", "--report", "r.json")
    assert (done.returncode, done.stdout) == (3, "")
    assert json.loads((tmp_path / "out.jsonl").read_bytes()) == {"sku": "007", "price": "1.5"}
    assert (tmp_path / "r.csv").read_bytes().splitlines()[1].startswith(b",3,")
    report = json.loads((tmp_path / "r.json").read_bytes())
    assert (report["format"], report["rows"]) == (None, {"read": 2, "output": 1, "rejected": 1, "filtered": 0})


def test_a_refusal_keeps_an_earlier_output(command, tmp_path):
    (tmp_path / "out.csv").write_text("earlier")
    (tmp_path / "params.json").write_text('{"encoding": "ascii"}')
    done = command("in.csv", "-o", "out.csv", "--output-params", "params.json")
    assert (done.returncode, (tmp_path / "out.csv").read_text()) == (1, "earlier")
    assert "row 3" in done.stderr
    assert not list(tmp_path.glob(".*"))


def test_a_refusal_tells_why_no_format_fitted(command, tmp_path):
    (tmp_path / "other.csv").write_text("sku,costs\n1,2\n")
    (tmp_path / "f.json").write_text('{"columns": [{"name": "price", "value_from": "cost"}]}')
    done = command("other.csv", "--format", "f.json", "--steps", "steps.json")
    assert done.returncode == 1
    assert 'Format "f" does not fit: the file lacks column "cost"; it has "costs".' in done.stderr


def test_limits_come_from_the_environment(command):
    done = command("in.csv", SDM_MAX_COLUMNS="1")
    assert done.returncode == 1
    assert "the limit is 1 " in done.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [('{"colums": []}', 'f.json: colums: Unknown key "colums". Did you mean "columns"?'), ("{", "not valid JSON")],
)
def test_wrong_configuration(command, tmp_path, text, message):
    (tmp_path / "f.json").write_text(text)
    done = command("in.csv", "--format", "f.json")
    assert done.returncode == 2
    assert message in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv"], "there is no file"),
        (["in.csv", "-o", "in.csv"], "would overwrite"),
        (["in.csv", "-o", "out.txt"], "must end in"),
        (["in.csv", "--steps", "absent.json"], "absent.json"),
    ],
)
def test_wrong_calls(command, arguments, message):
    done = command(*arguments)
    assert done.returncode == 2
    assert message in done.stderr


def test_a_custom_list_with_steps_a_reference_and_an_answer(command, tmp_path):
    steps = [{"type": "lookup", "list": "our names", "on": {"sku": "id"}, "take": ["name"]}, *NUMBERS]
    files = {
        "in.csv": "sku;price\nA;1.299\n",
        "t.json": "{}",
        "n.csv": "id,name\nA,Bolt\n",
        "s.json": json.dumps(steps),
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    call = ["in.csv", "--transformer", "t.json", "--list-type", "custom", "--key", "sku", "--steps", "s.json"]
    assert ((done := command(*call)).returncode, "'our names=FILE'" in done.stderr) == (2, True)
    call += ["--reference", "our names=n.csv", "--answer"]
    assert command(*call, "decimal_separator=;").returncode == 2
    assert command(*call, "decimal_separator=,").stdout == "sku,price,name\nA,1299,Bolt\n"


def test_a_question_is_printed_with_the_option_that_answers_it(command, tmp_path):
    (tmp_path / "in.csv").write_text("sku;price\nA;1.299\n")
    refused = command("in.csv", "--steps", "steps.json", "--report", "r.json")
    (question,) = json.loads((tmp_path / "r.json").read_bytes())["questions"]
    assert (refused.returncode, question["code"], question["option"]) == (1, "decimal_mark", "decimal_separator")
    assert "Question decimal_mark" in refused.stderr
    assert "--answer decimal_separator=,  Commas" in refused.stderr
    assert command("in.csv", "--steps", "steps.json", "--answer", "decimal_separator=,").stdout == "sku,price\nA,1299\n"


def test_an_output_with_decimal_commas_asks_about_untyped_decimals(command, tmp_path):
    (tmp_path / "in.csv").write_text("name,price,version\nM2.5,12.5,1.10\nBolt,3,2.0\n")
    (tmp_path / "output.json").write_text('{"separator": ";", "decimal_separator": ","}')
    refused = command("in.csv", "--output-params", "output.json")
    assert (refused.returncode, refused.stdout, refused.stderr.count("Question untyped_decimals")) == (1, "", 2)
    answers = ["--answer", "type:price=number", "--answer", "type:version=string"]
    done = command("in.csv", "--output-params", "output.json", *answers)
    assert done.stdout == "name;price;version\nM2.5;12,5;1.10\nBolt;3;2.0\n"
