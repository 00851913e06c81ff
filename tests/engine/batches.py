"""Makes every table a large one."""

import tempfile
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from transformations import spooling
from transformations.readers import encoding
from transformations.readers.csv import blocks
from transformations.table import arrays, spool
from transformations.writers import csv as csv_writer


@contextmanager
def in_batches_of(size):
    """Everything goes to disk, in files of a few arrays each."""
    sizes = [
        (arrays, "SLICE_ROWS", size),
        (blocks, "BLOCK_BYTES", 30 * size),
        (encoding, "PIECE_BYTES", 7 * size),
        (csv_writer, "BATCH_CELLS", size),
        (spool, "IN_MEMORY_BYTES", 0),
        (spool, "SMALLEST_BYTES", 0),
        (spool, "FILE_BYTES", 20_000),
    ]
    with ExitStack() as stack:
        for module, name, value in sizes:
            stack.enter_context(patch.object(module, name, value))
        stack.enter_context(spooling(stack.enter_context(tempfile.TemporaryDirectory())))
        yield
