"""The files that a destination can send, by the names that the catalogue's export has for them."""

from collections.abc import Iterable

from imports.destinations.models import Destination
from imports.files.models import OutputFormat, output_file_name

PLAIN_FILES = {"csv": "CSV", "xlsx": "Excel"}


def by_name(formats: Iterable[OutputFormat]) -> dict[str, OutputFormat]:
    return {output_file_name(each.as_json()): each for each in formats}


def name_of_output(destination: Destination) -> str:
    return output_file_name(destination.output) if destination.output_format_id else destination.file_type


def set_output(destination: Destination, name: str) -> bool:
    """Whether its organization has such a file."""
    own = by_name(OutputFormat.objects.filter(organization=destination.organization_id))
    if is_known := name in own or name in PLAIN_FILES:
        destination.output_format, destination.file_type = own.get(name), name if name in PLAIN_FILES else "csv"
    return is_known
