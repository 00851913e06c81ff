"""Finds the rows of a supplier's file that ask for their articles to be removed."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from transformations.names import Names, fold
from transformations.options.row_steps import ComputeStep
from transformations.options.stage import Stage
from transformations.options.steps import MappingStep, NormalizationStep
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.table import Table

MODE = "mode"


def says_delete(table: Table) -> Mask:
    """A format need not list the column."""
    if name := table.names.find(MODE):
        return is_delete(table.columns[name].text)
    if Names(name for origin in table.origins for name in origin.supplied).find(MODE):
        cells = table.supplied(np.arange(len(table)))
        if name := Names(cells).find(MODE):
            return is_delete(cells[name])
    return np.zeros(len(table), bool)


def is_delete(modes: Text) -> Mask:
    return arrays.as_mask(pc.equal(pc.utf8_lower(arrays.trimmed(modes)), "delete"))


def is_made_by_steps(stages: Sequence[Stage]) -> bool:
    """As when a supplier's "L" in a column of another name becomes the mode."""
    for step in (stage.step for stage in stages):
        if isinstance(step, MappingStep):
            made = [f.name for f in step.fields if f.transformations or fold(f.source or MODE) not in (MODE, "pass")]
        elif isinstance(step, NormalizationStep):
            made = [field.name for field in step.fields if field.transformations]
        else:
            made = [field.name for field in step.fields] if isinstance(step, ComputeStep) else []
        if Names(made).find(MODE):
            return True
    return False
