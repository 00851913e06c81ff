"""Installs the wheel as a user would, in an environment of its own. It needs the package index."""

import os
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]


def install(folder, extras=""):
    """Returns the command that runs the installed `sdm`."""

    def uv(*arguments):
        subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], cwd=folder, check=True)

    uv("build", "--wheel", "--python", sys.executable, "--out-dir", ".", CHECKOUT)
    uv("venv", "--python", sys.executable, "clean")
    uv("pip", "install", "--python", "clean", f"{next(folder.glob('*.whl'))}{extras}")
    return [os.fspath(folder / "clean" / "bin" / "sdm")]
