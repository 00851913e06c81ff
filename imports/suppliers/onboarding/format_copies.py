"""Gives a supplier its own copy of a format that others use."""

from imports.configuration.history.documents import save_checked
from imports.files.models import InputFormat
from imports.projects.format_names import rename_in
from imports.projects.layouts.creating import free_name
from imports.suppliers.models import Supplier


def copy_for(supplier: Supplier, original: InputFormat) -> InputFormat:
    """The exceptions in the supplier's mapping then name the copy."""
    name = free_name(InputFormat, supplier.organization_id, supplier.name)
    copy = InputFormat(organization_id=supplier.organization_id, **original.as_json() | {"name": name})
    save_checked(copy)
    rename_in(supplier.steps.all(), original.name, name)
    return copy
