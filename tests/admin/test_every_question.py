"""Each question in the manual is asked as it says there, and an answer that is kept settles it."""

import ast
import re
from pathlib import Path

import pytest
from django.core.files.base import ContentFile
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font

from imports.files.models import InputFormat, OutputFormat
from imports.review.questions.answering import answer
from tests.admin.lists import add_list, import_into
from tests.engine.helpers import workbook, zipped
from tests.engine.trade_files import article, bmecat, datanorm, period, price, product
from tests.worker import run_here

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/reference/reading-files.md").read_text().partition("# Every question")[2].partition("\n#")[0]
DOCUMENTED = dict(re.findall(r"^\| `(\w+)` \| `(\w+)` \|", PAGE, re.MULTILINE))
HEADER, GOODS = "sku;name;price\n", "A1;Nut;1,50\nA2;Bolt;2,50\nA3;Saw;3,50\nA4;Axe;4,50\n"
SHEET = [["sku", "name", "price"], ["A1", "Nut", 1.5], ["A2", "Bolt", 2.5]]
FIELDS = {"decimal_mark": {"name": "price", "type": "number"}, "date_order": {"name": "valid", "type": "date"}}
JOINED = [{"name": "A", "columns": [None]}, {"name": "B", "columns": [None], "join": {"on": ["sku"]}}]
SHEETS = {"loose_keys": JOINED, "unsaved_formulas": [{"name": "A", "columns": [{"name": name} for name in SHEET[0]]}]}


def strike(book):
    book["A"]["C2"].font = Font(strike=True)


def strike_by_rule(book):
    book["A"].conditional_formatting.add("A2:C2", FormulaRule(["$C2>1"], font=Font(strike=True)))


FILES = {
    "decimal_mark": f"{HEADER}A1;Nut;1.299\nA2;Bolt;15\n",
    "date_order": "sku;valid\nA1;04/03/2027\nA2;05/03/2027\n",
    "untyped_decimals": "sku,price\nA1,12.5\n",
    "encoding_unclear": f"{HEADER}A1;Кабель медный;1,00\nA2;Гайка;2,00\n".encode("cp1251"),
    "garbled_text": f"{HEADER}{GOODS}A5;CÃ¢ble;1,00\n",
    "first_row": GOODS.replace("A", "1000"),
    "one_column": "Colours\nred;blue\ngreen;black\n",
    "rows_above_header": f"A8;Hook;8,50\nA9;Rope;9,50\n{HEADER}{GOODS}",
    "second_table": f"{HEADER}{GOODS}\nsku;price;name\nB1;7,50;Hook\nB2;8,50;Rope\n",
    "units_row": f"{HEADER};;EUR\n{GOODS}",
    "headings": f"{HEADER}Screws;;\n{GOODS}Tools;;\n{GOODS.replace('A', 'B')}",
    "total_row": f"{HEADER}{GOODS}Total;;99,00\n",
    "incomplete_rows": f"{HEADER}{GOODS}A5;5,50\nA6;Rope;6,50\n",
    "quoted_lines": 'a,b,c\n1,"x,2\n2,y,3\n3,z",4\n4,w,5\n',
    "backslashes": f'{HEADER}{GOODS}A5;"Pipe 12\\" long";5,50\n',
    "fixed_width": "sku   name    price\nA1    Nut      1,50\nA2    Bolt     2,50\n",
    "crossing_values": "sku name\nA1  Nut\nA2  Bolt\nA333Saw\n",
    "several_tables": zipped({"prices.csv": HEADER + GOODS, "stock.xlsx": workbook(A=SHEET)}),
    "several_lists": '{"goods": [{"sku": "A1"}], "groups": [{"id": 1}]}',
    "struck_out": workbook(strike, A=SHEET),
    "strike_rules": workbook(strike_by_rule, A=SHEET),
    "long_numbers": workbook(A=[*SHEET, [1234567890123450000, "Saw", 3.5]]),
    "unsaved_formulas": workbook(A=[*SHEET, ["A3", "Saw", "=C2*2"]]),
    "similar_sheets": workbook(A=SHEET, B=[SHEET[0], ["B1", "Saw", 3.5]]),
    "loose_keys": workbook(A=[["sku", "name"], ["007", "Nut"], ["8", "Saw"]], B=[["sku", "price"], ["7", 1], ["8", 2]]),
    "several_prices": datanorm("P;1;1;1;300;;", "P;1;1;1;100;;", version=5),
    "price_quantity_not_sent": bmecat(product("A", period(price(1))), transaction="T_UPDATE_PRICES"),
    "surcharges": datanorm(article("1"), "Z;N;1;01;1;;"),
    "other_price_type": bmecat(product("A", period(price(1, "nrp")))),
    "price_out_of_date": bmecat(product("A", period(price(1), end="2020"))),
    "price_by_territory": bmecat(product("A", period(price(1, TERRITORY="DE"), price(2, TERRITORY="AT")))),
    "price_by_currency": bmecat(product("A", period(price(1, PRICE_CURRENCY="CHF"), price(2, PRICE_CURRENCY="USD")))),
}
DELIVERIES = {"fewer_files": [HEADER + GOODS], "column_missing_in_file": [HEADER + GOODS, "sku;price\nB1;1,50\n"]}


def check_keeping_settles(code, run, user):
    job = run()
    (question,) = job.report["questions"]
    assert (question["code"], question["option"]) == (code, DOCUMENTED[code])
    successor = run_here(answer(job, user, {question["id"]: question["answers"][0]["value"]}, keep=True))
    assert list(job.report["answered"]["kept_in"]) == [question["id"]]
    for later in (successor, run()):
        assert (later.error, later.report["questions"], later.rows_output) == ("", [], successor.rows_output)


@pytest.mark.parametrize("code", FILES)
def test_a_projects_question(code, organization, make_user, make_project, make_job):
    project = make_project(*([{"type": "normalization", "fields": [FIELDS[code]]}] if code in FIELDS else []))
    if code == "untyped_decimals":
        params = {"separator": ";", "decimal_separator": ","}
        project.output_formats.add(OutputFormat.objects.create(organization=organization, name="ERP", params=params))
    if code in SHEETS:
        InputFormat.objects.create(organization=organization, name="Sheets", params={"sheets": SHEETS[code]})
    if code == "crossing_values":
        params = {"column_starts": [1, 5], "columns": [{"name": "sku"}, None]}
        InputFormat.objects.create(organization=organization, name="Widths", file_type="csv", params=params)
    content = FILES[code] if isinstance(FILES[code], bytes) else FILES[code].encode()
    check_keeping_settles(code, lambda: make_job(project, content, "prices"), make_user("manager"))


@pytest.mark.parametrize("code", DELIVERIES)
def test_a_lists_question(code, organization, make_user):
    config = {"file_name_patterns": ["0*", "1*"], "columns": {"article_id1": "sku", "description": "name"}}
    master_list = add_list(organization, config=config)

    def run():
        files = [ContentFile(text.encode(), f"{number}.csv") for number, text in enumerate(DELIVERIES[code])]
        return run_here(import_into(master_list, files))

    check_keeping_settles(code, run, make_user("manager"))


@pytest.mark.parametrize("name", ["prices.csv", "stock.xlsx"])
def test_the_chosen_table_decides_which_format_is_made(name, make_user, make_project, make_job):
    project = make_project()
    job = make_job(project, FILES["several_tables"], "prices")
    run_here(answer(job, make_user("manager"), {"file_in_zip": name}, keep=True))
    later = make_job(project, FILES["several_tables"], "prices")
    assert (later.report["unpacked"], later.report["format"]) == ([name], InputFormat.objects.get().name)


def test_the_manual_lists_every_question():
    assert set(DOCUMENTED) == {*FILES, *DELIVERIES}
    nodes = (node for path in ROOT.glob("transformations/**/*.py") for node in ast.walk(ast.parse(path.read_text())))
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    asking = [call for call in calls if ast.unparse(call.func).endswith(("Question", "skip_or_ask"))]
    options = {call.args[1].value for call in asking if isinstance(call.args[1], ast.Constant)}
    assert options and options <= set(DOCUMENTED.values())
