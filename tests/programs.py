"""Finds the programs that some tests start."""

import os
import shutil

import pytest


def require_program(name, path=None):
    """The program's path. Without it the test is skipped, except in CI, where that would hide a gap."""
    found = shutil.which(name, path=path)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return found
