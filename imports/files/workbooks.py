"""Workbooks are slow to write and often unwanted, so each is made on first request and then kept."""

from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from multiprocessing import get_context

from django.conf import settings
from django.core.files.storage import default_storage

from imports.files import storage
from transformations import Refusal
from transformations.messages.message import Message
from transformations.table import pages

LARGE_CELLS = 500_000  # about half a second, in which the writer lets no other thread of its process run


def make_once(stored_name: str, write: Callable[..., None], tables: Sequence[str]) -> None:
    """`write` takes the paths of the stored `tables`, of which the first has the rows, and then the target."""
    if default_storage.exists(stored_name):
        return
    with default_storage.open(tables[0]) as rows:
        shape = pages.read_page(rows, 0, 0)
    if shape.total * len(shape.columns) < LARGE_CELLS:
        _make(stored_name, write, tables)
        return
    # One at a time on each machine: that bounds the memory, and whoever clicked second finds it made.
    with storage.locked_folder(settings.FILE_UPLOAD_TEMP_DIR):
        if not default_storage.exists(stored_name):
            _make(stored_name, lambda *paths: _in_own_process(write, *paths), tables)


def _make(stored_name: str, write: Callable[..., None], tables: Sequence[str]) -> None:
    with storage.workspace() as folder:
        sources = [storage.local_path(name, folder / str(number)) for number, name in enumerate(tables)]
        write(*sources, folder / "workbook.xlsx")
        storage.move_in(folder / "workbook.xlsx", stored_name)


def _in_own_process(write: Callable[..., None], *arguments: object) -> None:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:  # a web process has threads, so it must not fork
        try:
            process.submit(write, *arguments).result()
        except (BrokenExecutor, MemoryError) as error:
            raise Refusal(Message("workbook_not_written")) from error
