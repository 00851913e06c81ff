"""`convert`: one run of the engine from the command line, with no database and no Django."""

from __future__ import annotations

import gc
import os
import sys

from sdm.convert.arguments import parse_arguments


class _Without:
    """Arrow imports these if it can, and pandas alone takes as long as a small conversion. Only scripts need it."""

    def __init__(self, *names: str) -> None:
        self.names = names

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name in self.names:
            raise ModuleNotFoundError(name)


def main(argv: list[str]) -> int:
    arguments = parse_arguments(argv)
    # The process is short-lived and makes few cycles; collecting would only walk the cells again and again.
    gc.disable()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start threads that nothing here uses
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # looking for them reads every installed package
    # Clearing huge pages costs a short run more than they save, above all in a virtual machine.
    os.environ.setdefault("MIMALLOC_ALLOW_THP", "0")
    os.environ.setdefault("NUMPY_MADVISE_HUGEPAGE", "0")
    if not arguments.transformer:
        sys.meta_path.insert(0, _Without("pandas", "dateutil"))
    sys.meta_path.insert(0, at_first := _Without("cloudpickle"))
    from sdm.convert.command import convert

    sys.meta_path.remove(at_first)
    return convert(arguments)
