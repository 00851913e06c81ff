"""Finds every route in the URL resolver, and makes requests whose effects are seen and then undone."""

import json
import re
from dataclasses import dataclass, field, replace
from itertools import product
from urllib.parse import quote, urlencode

from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.urls import get_resolver
from django.utils.regex_helper import normalize

from imports.accounts.models import ApiToken
from imports.accounts.tokens import issue
from tests.admin.tenant import signed_in

MODELS = [model for model in apps.get_models(include_auto_created=True) if model.__module__.startswith("imports.")]
WRITE = re.compile(r'\s*(?:INSERT(?: OR IGNORE)? INTO|UPDATE|DELETE FROM) "(\w+)"')
BOOKKEEPING = {"django_session", "django_admin_log", "axes_accessattempt"}


@dataclass(frozen=True)
class Call:
    route: str
    method: str
    address: str  # with a %(name)s for each of its parameters
    parameters: dict
    fields: dict = field(default_factory=dict)  # the query of a GET, else the body

    @property
    def path(self):
        return self.address % {name: quote(str(value), safe="") for name, value in self.parameters.items()}

    def with_field(self, name, value):
        return replace(self, fields=self.fields | {name: value})

    def with_parameter(self, name, value):
        return replace(self, parameters=self.parameters | {name: value})

    def __str__(self):
        return f"{self.method} {self.path[:200]} {str(self.fields)[:400]}"


def _routes(patterns, prefix=""):
    for pattern in patterns:
        regex = prefix + pattern.pattern.regex.pattern.removeprefix("^")
        if hasattr(pattern, "url_patterns"):
            yield from _routes(pattern.url_patterns, regex)
        else:
            [(address, names)] = normalize(regex)
            yield pattern, f"/{address}", names


def _model_of(pattern, address):
    if rows := getattr(getattr(pattern.callback, "cls", None), "serializer_class", None):
        return rows.Meta.model
    return next((m for m in MODELS if address.startswith(f"/admin/{m._meta.app_label}/{m._meta.model_name}/")), None)


def calls_on(tenant):
    """What the tenant's own people might ask of every route. For any two tenants, the lists match call by call."""
    calls, queries, forms = [], tenant.queries(), tenant.forms()
    for pattern, address, names in _routes(get_resolver().url_patterns):
        route, model = pattern.name or "", _model_of(pattern, address)
        known = tenant.parameters(route, model)
        asked = [query for ending, listed in queries.items() if route.endswith(ending) for query in listed]
        posted = [form for ending, form in forms.items() if route.endswith(ending)] or [{}]
        if route.endswith("_changelist"):
            selected = {"_selected_action": tenant.row_of(model).pk, "post": "yes"}
            actions = ["delete_selected", *pattern.callback.model_admin.actions]
            posted = [{"action": action, **selected} for action in actions]
        changing = ["POST", "PUT", "PATCH", "DELETE"] if address.startswith("/api/") else ["POST"]
        for values in product(*(known[name] for name in names)):
            parameters = dict(zip(names, values, strict=True))
            calls += [Call(route, "GET", address, parameters, query) for query in [{}, *asked]]
            calls += [Call(route, method, address, parameters, form) for method in changing for form in posted]
        assert calls[-1].address == address, f"Nothing fills the parameters of {address}"
    return calls


def all_rows():
    with connection.cursor() as cursor:
        for model in MODELS:
            cursor.execute(f'SELECT * FROM "{model._meta.db_table}"')
            columns = [column[0] for column in cursor.description]
            yield from ((model, dict(zip(columns, row, strict=True))) for row in cursor.fetchall())


@dataclass
class Outcome:
    status: int
    headers: dict
    body: bytes
    written: set  # the tables that it wrote to
    found: object  # by `inspect`, before the writes were undone

    @property
    def text(self):
        return f"{self.headers}\n{self.body.decode(errors='replace')}"


class Visitor:
    """A user with both a session and a token, or nobody."""

    def __init__(self, user=None, organization=None):
        self.client, self.headers = signed_in(user) if user else Client(), {}
        self.client.raise_request_exception = False
        self.cookies = {name: morsel.value for name, morsel in self.client.cookies.items()}
        if user:
            token = ApiToken(user=user, organization=organization, name="Walk", last_used_at="2999-01-01T00:00Z")
            self.headers = {"Authorization": f"Token {issue(token)}"}

    def make(self, call, inspect=None):
        written = set()

        def watch(execute, sql, values, many, context):
            result = execute(sql, values, many, context)
            if (found := WRITE.match(sql)) and (sql.startswith("INSERT") or context["cursor"].rowcount):
                written.add(found[1])
            return result

        self.client.cookies = type(self.client.cookies)(self.cookies)
        with transaction.atomic():
            with connection.execute_wrapper(watch):
                response = self._send(call)
                body = response.getvalue()
            written -= BOOKKEEPING
            found = inspect() if inspect and written and response.status_code < 500 else None
            transaction.set_rollback(True)
        messages = [str(message) for message in getattr(response.wsgi_request, "_messages", [])]
        if response.status_code >= 500:
            messages.append(repr(response.exc_info and response.exc_info[1])[:200])
        return Outcome(response.status_code, {"messages": messages, **response.headers}, body, written, found)

    def _send(self, call):
        if call.method == "GET":
            return self.client.get(f"{call.path}?{urlencode(call.fields)}", headers=self.headers)
        if call.path.startswith("/api/") and "file" not in call.fields:
            body, content_type = json.dumps(call.fields), "application/json"
        else:
            fields = {name: _part(value) for name, value in call.fields.items()}
            body, content_type = encode_multipart(BOUNDARY, fields), MULTIPART_CONTENT
        return self.client.generic(call.method, call.path, body, content_type, headers=self.headers)


def _part(value):
    return SimpleUploadedFile("new.csv", value) if isinstance(value, bytes) else value
