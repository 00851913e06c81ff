"""Runs steps on columns of any text, without a file in between."""

import numpy as np
from hypothesis import HealthCheck, settings

from transformations import Plan, Result
from transformations.context import Context
from transformations.pipeline import run_stages
from transformations.table import arrays
from transformations.table.column import Column
from transformations.table.table import Table


def seeded(examples):
    return settings(
        max_examples=examples, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
    )


def table_of(**columns):
    length = len(next(iter(columns.values())))
    return Table.from_sheet("", {name: Column(arrays.texts(v)) for name, v in columns.items()}, np.arange(length) + 2)


def process(plan, **columns):
    plan, context = Plan.parse(plan), Context()
    return Result.of(run_stages(context.begin(table_of(**columns)), plan, context, None), plan, context)


def normalize(values, **field):
    return process({"steps": [{"type": "normalization", "fields": [{"name": "v", **field}]}]}, v=list(values))


def outcomes(result, column="v"):
    """For each row that went in and was not filtered: its value, or its reason in a list."""
    found = dict(zip(result.table.ids.tolist(), result.table.columns[column].text.to_pylist(), strict=True))
    found |= {row["_id"]: [row["_reason"]] for row in result.rejected.to_pylist()}
    return [found[row] for row in sorted(found)]


def transformed(values, name, /, **options):
    return outcomes(normalize(values, transformations=[{"name": name, **options}]))
