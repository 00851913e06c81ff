"""Each private name of a library that SDM relies on: its one place, and what SDM needs it to do."""

import ast
import inspect
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DOCUMENTED = {
    "_meta",
    "_state",
    "_default_manager",
    "_base_manager",
    "_asdict",
    "_replace",
    "_fields",
    "_make",
    "_exit",
    "_",
}
PLACES = {
    "imports/api/openapi.py": {"_get_response_for_code"},
    "imports/accounts/models.py": {"_password"},
    "imports/configuration/editor/widgets.py": {"_js"},
    "imports/deliveries/sftp/session.py": {
        *("_chan", "_cleanup", "_extensions", "_file_handles", "_packet_handlers"),
    },
    "imports/files/s3.py": {"_normalize_name", "_save"},
    "sdm/broker_transport.py": {"_engines"},
    "transformations/readers/excel/xls_file.py": {"_sh_abs_posn"},
    "transformations/values/re2.py": {"_parser"},
}


def private_names(path):
    """Those that the module takes from another object, or uses without defining them."""
    used, foreign, defined = set(), set(), set()
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Attribute):
            (defined if isinstance(node.ctx, ast.Store) else used).add(node.attr)
            owner = ast.unparse(node.value)
            if owner == "super()" or (owner[0].isupper() and "." not in owner and "(" not in owner):
                foreign.add((owner, node.attr))
        elif isinstance(node, ast.ImportFrom):
            used |= {alias.name for alias in node.names}
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            defined.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            defined.add(node.id)
    return used - defined | {name for owner, name in foreign if owner not in defined}, defined


def test_private_names_are_used_only_in_their_places():
    paths = [path for package in ("imports", "sdm", "transformations") for path in (ROOT / package).rglob("*.py")]
    names = {path.relative_to(ROOT).as_posix(): private_names(path) for path in paths}
    ours = {name for path, (_, defined) in names.items() if path not in PLACES for name in defined}
    found = {
        path: {name for name in used if re.match("_[^_]", name) and (name in PLACES.get(path, ()) or name not in ours)}
        - DOCUMENTED
        for path, (used, _) in names.items()
    }
    assert {path: used for path, used in found.items() if used} == PLACES


def test_asyncssh():
    from asyncssh.sftp import SFTPServerHandler
    from asyncssh.stream import SSHServerStreamSession

    from imports.deliveries.sftp.session import EXTENSIONS, Handler

    assert {name for name, _ in Handler._extensions} == set(EXTENSIONS)
    assert SFTPServerHandler._packet_handlers[b"limits@openssh.com"] is SFTPServerHandler._process_limits
    assert SSHServerStreamSession(None)._chan is None
    # The one place in which it closes the files of a client that has gone, which SDM has to prevent.
    cleanup = inspect.getsource(SFTPServerHandler._cleanup)
    assert "self._file_handles" in cleanup and "self._server.close(" in cleanup
    assert inspect.getsource(SFTPServerHandler).count("self._server.close(") == 2


def test_django_notes_a_new_password_until_it_is_saved(db):
    from imports.accounts.models import User

    user = User(username="new")
    user.set_password("correct horse")
    assert user._password is not None
    user.save()
    assert user._password is None


def test_django_jsonform_lists_its_scripts():
    from django.contrib.staticfiles import finders

    from imports.configuration.editor.widgets import LIBRARY_SCRIPTS

    assert any("react-json-form" in path for path in LIBRARY_SCRIPTS)
    assert all(map(finders.find, LIBRARY_SCRIPTS))


def test_django_storages():
    storage = pytest.importorskip("storages.backends.s3").S3Storage
    assert storage(bucket_name="bucket", location="sdm")._normalize_name("jobs/1") == "sdm/jobs/1"
    assert list(inspect.signature(storage._save).parameters) == ["self", "name", "content"]
    assert list(inspect.signature(storage._open).parameters) == ["self", "name", "mode"]


def test_kombu_keeps_its_engines_where_a_forked_worker_drops_them(tmp_path):
    from kombu import Connection
    from kombu.transport import sqlalchemy

    with Connection(f"sqla+sqlite:///{tmp_path}/broker") as connection:
        connection.default_channel.queue_declare("jobs")
        [address] = [address for address in sqlalchemy.Channel._engines if str(tmp_path) in address]
    engine, _ = sqlalchemy.Channel._engines.pop(address)
    engine.dispose()


def test_pythons_parser_of_patterns_still_gives_what_is_translated():
    """Otherwise every pattern would quietly take the slow way."""
    from transformations.values.re2 import translate

    assert translate(re.compile(r"^(a|bc)+?[^x-z]\d{2,}.$")) is not None
    assert translate(re.compile("a{2,}")).pattern.endswith("{2,}")
    assert translate(re.compile(r"(a)\1")) is None


def test_drf_spectacular_describes_a_response_by_its_code():
    from drf_spectacular.openapi import AutoSchema

    assert list(inspect.signature(AutoSchema._get_response_for_code).parameters)[:3] == [
        *("self", "serializer", "status_code")
    ]


def test_xlrd_knows_where_each_sheet_begins():
    import xlrd

    with xlrd.open_workbook(ROOT / "tests/engine/workbooks/cells.xls", on_demand=True) as book:
        beginning_of_file = b"\x09\x08"
        assert [book.mem[start : start + 2] for start in book._sh_abs_posn] == [beginning_of_file] * book.nsheets
