"""The table engine. It knows nothing of Django or the environment: limits and progress are arguments."""

from transformations.input_file import InputFile
from transformations.limits import Limits
from transformations.messages.errors import ConfigError, Refusal
from transformations.pipeline import run
from transformations.plan import Plan
from transformations.references import read_reference
from transformations.result import Result
from transformations.table.spool import spooling

__all__ = ["ConfigError", "InputFile", "Limits", "Plan", "Refusal", "Result", "read_reference", "run", "spooling"]
