"""Formats as documents, for their history."""

from imports.configuration.history.documents import Documents
from imports.files.models import InputFormat, OutputFormat

FORMAT_KEYS = {"name": str, "file_type": str, "params": dict}
INPUT_FORMATS = Documents(InputFormat, FORMAT_KEYS)
OUTPUT_FORMATS = Documents(OutputFormat, FORMAT_KEYS, links=("project_set",))
