"""The example in docs/reference/python.md, run as it stands."""

import re
import subprocess
import sys
from pathlib import Path

import transformations

CHECKOUT = Path(__file__).parents[2]
PAGE = (CHECKOUT / "docs" / "reference/python.md").read_text()


def test_the_example_returns_a_dataframe_and_prints_what_the_page_says():
    code, printed = (re.search(rf"```{kind}\n(.*?)```", PAGE, re.S)[1] for kind in ("python", "text"))
    code += "import pandas, sys; assert isinstance(frame, pandas.DataFrame) and 'django' not in sys.modules"
    done = subprocess.run([sys.executable, "-c", code], cwd=CHECKOUT, capture_output=True, text=True)
    assert (done.stderr, done.stdout) == ("", printed)


def test_every_public_name_is_documented():
    assert [name for name in transformations.__all__ if f"`{name}" not in PAGE] == []
