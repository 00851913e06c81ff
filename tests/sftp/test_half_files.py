"""A cancelled upload that its client closes cleanly waits for a person, and ordinary files do not."""

from functools import partial

import asyncssh
import pytest

from imports.deliveries.sftp.matching import match_files
from imports.jobs import actions
from tests.admin.lists import articles, page_of
from tests.engine.helpers import workbook
from tests.worker import run_here

BLOCK = 4096


async def write_in_blocks(data, block, name, attributes, sftp, connection):
    async with sftp.open(name, "wb", asyncssh.SFTPAttrs(**attributes)) as file:
        for offset in range(0, len(data), block):
            await file.write(data[offset : offset + block], offset)


@pytest.fixture
def send(sender, work):
    """Writes in blocks and closes. Returns the job."""

    def run(content, block=BLOCK, name="a.csv", **attributes):
        data = content.encode() if isinstance(content, str) else content
        sender.requests(partial(write_in_blocks, data, block, name, attributes))
        [job] = work()
        return job

    return run


def sign(job):
    return job.version.held_because.params["sign"].key if job.is_held else job.publication


def even_lines(count):
    """Each has 32 bytes, so that every block ends with a line."""
    return "article_id1,description".ljust(31) + "\n" + "".join(f"{n:05},{'x' * 25}\n" for n in range(count))


@pytest.mark.parametrize("mode", ["replace", "upsert"])
@pytest.mark.parametrize(("block", "size"), [(BLOCK, BLOCK), (BLOCK, BLOCK * 3), (3200, 6400), (30_000, 32_768)])
def test_a_first_delivery_that_stops_after_a_block_gives_way_to_the_whole_file(fed_by, send, mode, block, size):
    master_list, whole = fed_by("a.csv", mode=mode), even_lines(1100)
    half = send(whole[:size], block)
    master_list.refresh_from_db()
    assert (sign(half), master_list.live) == ("cut_off.block", None)
    assert send(whole, block).version.records == 1100
    half.refresh_from_db()
    assert half.status == "cancelled"


@pytest.mark.parametrize("mode", ["replace", "upsert"])
@pytest.mark.parametrize(
    ("earlier", "half", "expected"),
    [
        ([articles(50)], articles(50, "screw")[:-3], "cut_off.line_end"),
        ([articles(50).encode("utf-16")], articles(50, "screw")[:-3].encode("utf-16"), "cut_off.line_end"),
        ([articles(50)[:-1]], articles(50)[:-3], "cut_off.prefix"),
        ([articles(50, name)[:-1] for name in ("aaa", "bbb", "ccc")], articles(30, "ddd")[:-2], "cut_off.size"),
    ],
    ids=range(4),
)
def test_a_cut_anywhere_is_told_by_the_earlier_deliveries(fed_by, send, mode, earlier, half, expected):
    fed_by("a.csv", mode=mode, hold_percent=100)
    assert {sign(send(text)) for text in earlier} == {"published"}
    assert sign(send(half)) == expected


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        (articles(50)[:-3], "cut_off.prefix"),
        (articles(50, "screw")[:-3], "cut_off.line_end"),
        (articles(50, "screw"), "published"),
    ],
    ids=range(3),
)
def test_a_file_that_overtakes_an_import_is_compared_with_it(fed_by, sender, organization, second, expected):
    master_list = fed_by("a.csv")
    for text in (articles(50), second):
        sender.requests(partial(write_in_blocks, text.encode(), BLOCK, "a.csv", {}))
        match_files(organization.pk)
    earlier, later = master_list.jobs.order_by("pk")
    assert sign(run_here(later)) == expected
    assert sign(run_here(earlier)) == ("superseded" if expected == "published" else "published")


def test_a_first_delivery_that_stops_within_its_columns(fed_by, send):
    fed_by("a.csv")
    assert sign(send(articles(50)[:-6])) == "cut_off.short_line"


def test_ordinary_files_are_not_held(fed_by, send):
    fed_by("a.csv", name="No line end"), fed_by("b.csv", name="Line end"), fed_by("c.xlsx", name="Workbook")
    jobs = [send(articles(count)[:-1]) for count in (50, 49, 52, 51)]
    jobs += [send(text, name="b.csv") for text in (articles(50), articles(49))]
    book = workbook(Sheet=[["article_id1", "description"], ["1", "bolt"]])
    jobs.append(send(book.ljust(16_384, b"\0"), name="c.xlsx"))
    assert {sign(job) for job in jobs} == {"published"}


def test_a_file_of_the_announced_size_is_whole(fed_by, send):
    fed_by("a.csv")
    assert sign(send(even_lines(127), size=BLOCK)) == "published"


def test_a_person_sees_why_and_is_asked_once_about_a_new_habit(fed_by, send, client_as):
    master_list, manager = fed_by("a.csv"), client_as("manager")
    send(articles(50))
    held = send(articles(50, "nut")[:-1])
    accept = f"/admin/jobs/job/{held.pk}/accept/"
    page = manager.get(page_of(master_list, "sftp")).text
    assert "has no line end" in page and f'{accept}">Import all the same' in page
    assert "Import all the same" not in client_as("member").get(page_of(master_list, "sftp")).text
    assert held.get_absolute_url() in manager.get("/admin/").text

    manager.post(accept)
    assert [sign(send(articles(50, name)[:-1])) for name in ("washer", "pin")] == ["published"] * 2


def test_running_it_again_is_no_way_round_the_hold(fed_by, send, work, make_user):
    fed_by("a.csv")
    actions.retry(send(even_lines(500)[:BLOCK]), make_user("member"))
    assert [sign(job) for job in work()] == ["cut_off.block"]


def test_a_file_that_was_given_its_size_first_is_not_taken_with_zeros_for_its_rest(fed_by, sender, work):
    async def cancel(sftp, connection):
        async with sftp.open("a.csv", "wb") as file:
            await file.truncate(10_000)
            await file.write(articles(5).encode(), 0)

    fed_by("a.csv")
    with pytest.raises(asyncssh.SFTPFailure, match="before it had finished"):
        sender.requests(cancel)
    assert work() == []
