"""`convert`: one run of the engine from the command line, with no database and no Django."""

from __future__ import annotations

import gc
import os
import sys

from sdm.convert.arguments import parse_arguments


class _WithoutPandas:
    """Arrow imports pandas if it can, which takes as long as a small conversion. Only import scripts need it."""

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def main(argv: list[str]) -> int:
    arguments = parse_arguments(argv)
    # The process is short-lived and makes few cycles; collecting would only walk the cells again and again.
    gc.disable()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start threads that nothing here uses
    if not arguments.transformer:
        sys.meta_path.insert(0, _WithoutPandas())
    from sdm.convert.command import convert

    return convert(arguments)
