"""Makes every table a large one."""

import tempfile
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from transformations import spooling
from transformations.readers import encoding
from transformations.readers.csv import blocks, cutting
from transformations.readers.json_feed import cursor, decoding, flattening, window
from transformations.readers.markup import sheets
from transformations.table import arrays, spool, spool_files
from transformations.writers import csv as csv_writer


@contextmanager
def in_slices_of(size):
    with ExitStack() as stack:
        for module in (arrays, arrays.slicing, arrays.making, arrays.picking):
            stack.enter_context(patch.object(module, "SLICE_ROWS", size))
        yield


@contextmanager
def in_batches_of(size):
    """Everything goes to disk, in files of a few arrays each."""
    sizes = [
        (blocks, "BLOCK_BYTES", 30 * size),
        (encoding, "PIECE_BYTES", 7 * size),
        (cutting, "BATCH_CELLS", 3 * size),
        (window, "PIECE_BYTES", 7 * size),
        (cursor, "BATCH_CHARACTERS", 9 * size),
        (decoding, "RECORDS_CHARACTERS", 11 * size),
        (flattening, "CHUNK_CHARACTERS", 30 * size),
        (flattening, "FOR_EACH_COLUMN", 0),
        (sheets, "BATCH_CELLS", 0),
        (sheets, "BATCH_ROWS", size),
        (csv_writer, "BATCH_CELLS", size),
        (spool, "IN_MEMORY_BYTES", 0),
        (spool, "SMALLEST_BYTES", 0),
        (spool_files, "FILE_BYTES", 20_000),
    ]
    with ExitStack() as stack, in_slices_of(size):
        for module, name, value in sizes:
            stack.enter_context(patch.object(module, name, value))
        stack.enter_context(spooling(stack.enter_context(tempfile.TemporaryDirectory())))
        yield
