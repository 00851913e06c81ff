"""An XML file that is read by several processes gives what one would make of it."""

import os
import random
import sys
from contextlib import contextmanager
from unittest.mock import patch

import psutil
import pytest

from tests.engine.batches import in_slices_of
from tests.engine.helpers import convert, rejected, row_numbers, rows
from tests.engine.trade_files import assigned, bmecat, features, group, period, price, product, tags, variants
from transformations import InputFile, Limits, Plan, Refusal, run, spooling
from transformations.readers import forked
from transformations.readers.xml import sections, stream
from transformations.table import spool

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only there does the reader fork")


@contextmanager
def in_sections(spare=2):
    """Gives the copies whose work was used."""
    used, results = [], forked.Forked.results
    with (
        patch.multiple(sections, spare_cores=lambda: spare, SECTION_BYTES=1, PIECE_BYTES=300),
        patch.object(stream, "CHUNK_BYTES", 70),
        patch.object(forked.Forked, "results", lambda self: used.append(self) or results(self)),
    ):
        yield used


def outcome(*arguments, **options):
    try:
        result = convert(*arguments, **options)
    except Refusal as refusal:
        return str(refusal)
    report = {key: value for key, value in result.report.as_json().items() if key != "stages"}
    return rows(result), row_numbers(result), rejected(result), report


def is_shared(*arguments, **options):
    alone = outcome(*arguments, **options)
    with in_sections() as used:
        assert outcome(*arguments, **options) == alone
    return bool(used)


PARTS = [
    "<a>1</a>",
    "<a/>",
    "\n<b u='kg'>2</b>",
    "<f><n>Size</n><v>3</v><v>3</v></f>",
    "<f><v>nameless</v></f>",
    "<t><q>1</q><r>2</r></t>",
    "<t><r>&eacute;</r></t>\n",
]
TRAPS = [
    "<!-- <p> <p><a>no</a></p> -->",
    "<x><![CDATA[<p><a>no</a></p> <p>]]></x>",
    "<p><p><a>inner</a></p><p><a>inner</a></p></p>",
    "</g><g n='other'>",
    "<title>later</title>",
    "<p/>",
    "<p><a></p>",
]
COLUMNS = [
    None,
    {"path": ["..", "title"]},
    {"path": ["..", "@n"]},
    {"path": ["/", "r", "h"]},
    {"path": ["f"], "name_from": ["n"], "value_from": ["v"]},
]
IN_ROWS = [{"path": ["t", name], "repeat": "rows"} for name in "qr"]


def test_any_format_gives_the_same():
    shared = 0
    for seed in range(30):
        chance = random.Random(seed)
        body = [
            f"<p id='{n}'>{''.join(chance.choices(PARTS, k=chance.randrange(5)))}<own{n % 7}>x</own{n % 7}></p>\n"
            for n in range(24)
        ]
        for _ in range(seed % 3 * 4):
            body.insert(chance.randrange(len(body)), TRAPS[seed % len(TRAPS)])
        document = f"<r><h>H</h><g n='first'><title>T</title>{''.join(body)}</g></r>"
        source = {"root_paths": [["p"]], "columns": COLUMNS + IN_ROWS * (seed % 2)}
        shared += is_shared(document, {"sources": [source]})
    assert 10 <= shared < 30


def test_a_bmecat_catalogue_gives_the_same():
    for seed in range(6):
        chance = random.Random(seed)
        kinds = [
            period(price(10)),
            period(price("x")),
            period(price(1), price(2)),
            features(tags(FNAME="Colour", FVALUE="red"), tags(FNAME=f"F{seed}", FVALUE=2, FUNIT="m")),
            features(variants("Size", 1, S="-s", L="-l")),
        ]
        products = [product(f"A{n}", *chance.sample(kinds, 2)) for n in range(20)]
        assignments = [assigned(f"A{n}", "1") for n in range(0, 20, 4)] + [assigned("A4", "1", "delete")]
        assert is_shared(bmecat(group("1", "Lamps"), *products, *assignments))


def test_what_is_defined_between_products_holds_for_all_later_ones():
    template = tags(CLASSIFICATION_SYSTEM_FEATURE_TEMPLATE=tags(FT_ID="1", FT_NAME="Colour"))
    products = [product(f"A{n}", features(tags(FT_IDREF="1", FVALUE="red"))) for n in range(30)]
    assert not is_shared(bmecat(*products[:6], template, *products[6:]))


FLAT = "<r>" + "<p><a>1</a></p>\n" * 300 + "</r>"
WILDCARD = {"sources": [{"root_paths": [["p"]]}]}


def test_a_fault_in_a_later_section_is_told_with_its_line():
    with in_sections():
        assert "line 301" in outcome(FLAT.replace("</r>", "<p>&</p></r>"), WILDCARD)


def test_the_limit_counts_all_sections_together():
    with in_sections():
        assert "limit is 250 cells" in outcome(FLAT, WILDCARD, limits=Limits(cells=250))


def test_the_file_is_read_whole_if_no_process_can_be_started():
    with in_sections() as used, patch.object(os, "fork", side_effect=BlockingIOError):
        assert (len(convert(FLAT, WILDCARD).table), used) == (300, [])


def test_the_processes_do_not_write_to_one_spool(tmp_path):
    content = "<r>" + "".join(f"<p><a>{n}</a></p>" for n in range(300)) + "</r>"
    with (
        patch.multiple(spool, IN_MEMORY_BYTES=0, SMALLEST_BYTES=0),
        in_slices_of(4),
        spooling(tmp_path),
    ):
        assert is_shared(content, WILDCARD)


def test_a_run_that_is_stopped_leaves_no_process(tmp_path):
    def stop(label, fraction):
        if set(psutil.Process().children()) - before:
            raise KeyboardInterrupt

    (path := tmp_path / "in.xml").write_text(FLAT)
    before = set(psutil.Process().children())
    with in_sections(), pytest.raises(KeyboardInterrupt):
        run(
            [InputFile(path)],
            Plan.parse({"formats": [{"name": "f", "file_type": "xml", "params": WILDCARD}]}),
            progress=stop,
        )
    assert set(psutil.Process().children()) <= before


def test_work_in_copies_keeps_its_order_and_is_done_again_if_one_fails():
    first = os.getpid()

    def work(number):
        if number == 4 and os.getpid() != first:
            raise MemoryError
        return number, os.getpid() == first

    with patch.object(forked, "spare_cores", lambda: 2):
        assert forked.in_copies(work, range(6)) == [(n, n % 3 != 2) for n in range(6)]
