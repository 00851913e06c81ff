"""The English wording of every message, by its key. `Message` says what a placeholder can do."""

from transformations.messages.wording import (
    catalogue,
    common,
    deliveries,
    formats,
    jobs,
    lists,
    mappings,
    options,
    outputs,
    reports,
    review,
    rows,
    steps,
    values,
    wizard,
    workbooks,
    wrappers,
    xml,
)

PARTS = (
    catalogue,
    common,
    deliveries,
    formats,
    jobs,
    lists,
    mappings,
    options,
    outputs,
    reports,
    review,
    rows,
    steps,
    values,
    wizard,
    workbooks,
    wrappers,
    xml,
)
WORDING = {key: wording for part in PARTS for key, wording in part.WORDING.items()}
