import gc

import pyarrow as pa

from transformations.table.memory import LEFT_BYTES, handing_back


def test_a_table_that_only_a_cycle_holds_is_freed_after_its_request():
    gc.disable()
    try:
        before = pa.total_allocated_bytes()
        with handing_back():
            page = {"rows": pa.allocate_buffer(2 * LEFT_BYTES)}
            page["response"] = page
            del page
            assert pa.total_allocated_bytes() > before + LEFT_BYTES
        assert pa.total_allocated_bytes() <= before
    finally:
        gc.enable()
