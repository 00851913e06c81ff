"""Sources on FTP, FTPS and SFTP servers."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.admin.suppliers import deliver, prices
from tests.remotes.fetching import add_source, delivered, fetch, write
from tests.remotes.ftp_server import FtpServer
from tests.remotes.servers import HOST, Line, SftpServer

every_server = pytest.mark.parametrize("server", ["ftp", "old ftp", "ftps", "sftp"], indirect=True)


@pytest.fixture
def server(request, tmp_path, certificate, settings):
    settings.SDM_SOURCE_SETTLE_SECONDS, kind = 0, getattr(request, "param", "ftp")
    with (
        SftpServer(tmp_path)
        if kind == "sftp"
        else FtpServer(tmp_path, certificate if kind == "ftps" else None, has_mlsd=kind != "old ftp")
    ) as running:
        yield running


def names(supplier):
    return [name for name, _content in delivered(supplier)]


@every_server
def test_new_files_are_taken_once_and_oldest_first(server, supplier):
    (folder := server.folder / "für uns").mkdir()
    (folder / "folder.csv").mkdir()
    for name, age in {"a.csv": 1, "Größe b.CSV": 3, "c.csv": 2, "notes.txt": 4, ".d.csv": 5}.items():
        write(folder / name, name, age)
    write(folder / "empty.csv", "", 9)
    source = add_source(supplier, f"{server.url}/für uns", pattern="*.csv")
    assert (fetch(source), names(supplier)) == ("fetched.watching", [])
    assert fetch(source, 2) == "fetched.nothing_new"
    assert delivered(supplier) == [(name, name) for name in ("Größe b.CSV", "c.csv", "a.csv")]
    assert bool(source.host_key) == server.url.startswith("sftp")


@pytest.mark.parametrize("server", ["ftp", "sftp"], indirect=True)
def test_a_growing_file_waits_and_holds_back_newer_ones(server, supplier):
    write(server.folder / "b.csv", "b", 1)
    source = add_source(supplier, server.url)
    for content in ("1", "12", "123"):
        write(server.folder / "a.csv", content, 2)
        fetch(source)
    assert names(supplier) == []
    fetch(source)
    assert delivered(supplier) == [("a.csv", "123"), ("b.csv", "b")]


@pytest.mark.parametrize("server", ["ftp", "sftp"], indirect=True)
def test_an_address_may_name_one_file(server, supplier):
    source = add_source(supplier, f"{server.url}/~/a.csv")
    assert fetch(source).startswith("remote_file")
    write(server.folder / "a.csv", "a"), write(server.folder / "b.csv", "b")
    assert (fetch(source, 2), names(supplier)) == ("fetched", ["a.csv"])


def test_files_that_are_written_anew_count_only_if_they_change_something(server, supplier):
    source = add_source(supplier, server.url)
    for age in (9, 7):
        write(server.folder / "mon.csv", "1", age), write(server.folder / "tue.csv", "2", age - 1)
        fetch(source, 2)
    assert names(supplier) == ["mon.csv", "tue.csv"]
    write(server.folder / "mon.csv", "1")
    fetch(source, 2)
    assert names(supplier) == ["mon.csv", "tue.csv", "mon.csv"]


def test_a_folder_that_looks_empty_for_a_moment_delivers_nothing_again(server, supplier):
    write(server.folder / "a.csv", "a", 2), write(server.folder / "b.csv", "b", 1)
    fetch(source := add_source(supplier, server.url), 2)
    for old, new, key in [("", ".tmp", "fetched.no_file"), (".tmp", "", "fetched.nothing_new")]:
        for name in ("a.csv", "b.csv"):
            (server.folder / f"{name}{old}").rename(server.folder / f"{name}{new}")
        assert fetch(source, 2) == key
    assert names(supplier) == ["a.csv", "b.csv"]


def test_dates_in_names_give_the_order_and_keep_a_late_file_out(server, supplier):
    write(server.folder / "prices 01.03.2026.csv", "3", 5), write(server.folder / "prices 02.02.2026.csv", "2")
    source = add_source(supplier, server.url)
    fetch(source, 2)
    write(server.folder / "prices 03.01.2026.csv", "1"), write(server.folder / "prices 01.04.2026.csv", "4")
    assert [fetch(source, 2), fetch(source)] == ["fetch_older", "fetched"]
    assert [content for _name, content in delivered(supplier)] == ["2", "3", "4"]


def test_an_abandoned_upload_is_not_delivered_unless_a_person_says_that_it_is_whole(server, supplier):
    source = add_source(supplier, server.url)
    for day, (content, key) in enumerate([(prices(A=125), "fetched"), (prices(A=126)[:-2], "fetch_half")], start=1):
        write(server.folder / f"2026-01-0{day}.csv", content)
        assert fetch(source, 2) == key
    write(server.folder / "2026-01-03.csv", prices(A=127))
    assert (fetch(source, 2), names(supplier)) == ("fetched", ["2026-01-01.csv", "2026-01-03.csv"])
    deliver(supplier, prices(A=128)[:-1], run=False, name="2026-01-04.csv")
    write(server.folder / "2026-01-05.csv", prices(A=129)[:-1])
    assert fetch(source, 2) == "fetched"


def test_an_archive_is_not_published_unasked(server, supplier):
    for day in range(12):
        write(server.folder / f"{day}.csv", str(day), minutes_ago=day * 3 * 24 * 60)
    source = add_source(supplier, server.url)
    assert (fetch(source, 2), names(supplier)) == ("fetch_archive", [])
    source.take_from = timezone.localdate() - timedelta(days=4)
    source.save()
    fetch(source, 2)
    assert names(supplier) == ["1.csv", "0.csv"]


@pytest.mark.parametrize("server", ["ftp", "ftps"], indirect=True)
@pytest.mark.parametrize(
    ("fault", "key"), [("hang", "remote_timeout.silent"), ("cut", "remote_cut_off"), ("grow", "fetched.watching")]
)
def test_a_bad_transfer_by_ftp_delivers_nothing(server, supplier, settings, fault, key):
    write(server.folder / "a.csv", "sku,price\nA,1\n")
    fetch(source := add_source(supplier, server.url))
    server.fault, settings.SDM_REMOTE_SILENCE_SECONDS = fault, 0.4 if fault == "hang" else 10
    assert (fetch(source), names(supplier)) == (key, [])
    server.fault, settings.SDM_REMOTE_SILENCE_SECONDS = None, 10
    fetch(source, 2)
    assert delivered(supplier) == [("a.csv", (server.folder / "a.csv").read_text())]


@pytest.mark.parametrize(
    ("server", "fault", "after", "key"),
    [
        ("ftp", "refuse", 0, "remote_unreachable"),
        ("ftp", "hang", 0, "remote_timeout.silent"),
        ("ftp", "cut", 60, "remote_cut_off"),
        ("sftp", "cut", 100_000, "remote_cut_off"),
    ],
    indirect=["server"],
)
def test_a_bad_line_delivers_nothing(server, supplier, settings, fault, after, key):
    write(server.folder / "a.csv", "A,1\n" * 50_000)
    with Line(server.port) as line:
        fetch(source := add_source(supplier, server.url.replace(str(server.port), str(line.port))))
        line.fault, line.cut_after, settings.SDM_REMOTE_SILENCE_SECONDS = fault, after, 0.2 if fault == "hang" else 10
        assert (fetch(source), names(supplier)) == (key, [])


def test_ftp_ignores_the_address_in_a_passive_answer(tmp_path, supplier, settings):
    """The server listens on 127.0.0.1 alone, and only that is allowed."""
    settings.SDM_SOURCE_SETTLE_SECONDS = 0
    write(tmp_path / "a.csv", "a")
    with FtpServer(tmp_path, passive_address="127.0.0.2") as server:
        assert fetch(add_source(supplier, server.url), 2) == "fetched"


def test_ftp_refuses_what_is_unsafe_or_too_large(server, supplier, settings):
    write(server.folder / "a.csv", "x" * 2000)
    settings.SDM_LIMITS = {"file_bytes": 1000}
    source = add_source(supplier, server.url)
    assert (fetch(source, 2), server.downloads) == ("remote_too_large", [])
    assert fetch(add_source(supplier, f"ftps://{HOST}:{server.port}")) == "remote_tls"
    source.set_address(f"ftp://sdm:wrong@{HOST}:{server.port}/x")
    source.save()
    assert fetch(source) == "remote_login"
    settings.SDM_ALLOWED_PRIVATE_HOSTS = []
    assert fetch(source) == "remote_refused"


def test_a_stray_workbook_of_corrections_holds_up_no_newer_file(server, supplier):
    write(server.folder / "rows.csv", "Reference (SDM_corrections_999_0)\n#1\n", 2)
    write(server.folder / "prices.csv", prices(A=1), 1)
    source = add_source(supplier, f"{server.url}/")
    assert [fetch(source, 2), fetch(source), names(supplier)] == ["fetch_refused", "fetched", ["prices.csv"]]
