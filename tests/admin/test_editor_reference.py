"""docs/options.md says what the declarations say."""

import re

from pydantic import BaseModel, Field

from sdm.reference import PAGE, ROOTS, Reference
from transformations.options.file_types import FORMAT_PARAMS
from transformations.options.outputs import OUTPUT_PARAMS
from transformations.options.steps import STEP_TYPES


def test_the_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == Reference(ROOTS).markdown(), "Run: python -m sdm.reference"


def test_every_type_has_a_section():
    assert {*FORMAT_PARAMS.values(), *STEP_TYPES.values(), *OUTPUT_PARAMS.values()} <= {model for _, model in ROOTS}


def test_each_link_leads_to_one_heading():
    page = Reference(ROOTS).markdown()
    anchors = [heading.lower().replace(" ", "-") for heading in re.findall(r"^#+ (.*)", page, re.MULTILINE)]
    assert {anchors.count(target) for target in re.findall(r"\]\(#(.*?)\)", page)} == {1}


def test_a_new_option_gets_its_row():
    class Pallet(BaseModel):
        max_layers: int = Field(3, ge=1, description="Joined with | or \\1.")

    row = r"| `max_layers` | Max layers | whole number from 1 | `3` | Joined with \| or `\1`. |"
    assert row in Reference([("Pallet", Pallet)]).markdown().splitlines()
