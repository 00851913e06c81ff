"""What the records of lists and of catalogues share."""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.serializers import Serializer

from imports.api.errors import invalid
from imports.api.paging import PageQuery, Pages
from transformations.messages.hints import suggestion
from transformations.names import quote

RECORD = {"type": "object", "additionalProperties": {"type": "string"}}
RECORDS = Pages().get_paginated_response_schema({"type": "array", "items": RECORD})


def column_filters(request: Request, names: Sequence[str], query: type[Serializer]) -> dict[str, str]:
    """A misspelt filter is refused, since ignoring it would return records that were not asked for."""
    reserved = {*query().fields, *PageQuery().fields}
    columns = [name for name in names if name not in reserved]
    for name, values in request.query_params.lists():
        if name not in reserved and name not in columns:
            unknown = _("{name} is not a column of these records.").format(name=quote(name))
            raise invalid((name,), f"{unknown} {suggestion(name, columns)}")
        if len(values) > 1:
            raise invalid((name,), _("This is given more than once. Keep one."))
    return {name: value for name, value in request.query_params.items() if name in columns}
