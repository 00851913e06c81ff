"""The one validation of a destination, for the admin and the API."""

from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from imports.configuration.ownership import check_same_organization
from imports.destinations.file_names import NUMBER
from imports.destinations.models import Content, Destination
from imports.remotes.addresses import split_address
from imports.remotes.errors import RemoteError

Problems = Iterator[tuple[str, str]]  # each with its field


def check(destination: Destination) -> None:
    if not destination.organization_id:
        return  # a form has already found it wrong
    for name in ("project", "master_list", "output_format"):
        field = "output" if name == "output_format" else name
        check_same_organization(destination.organization_id, field, getattr(destination, name))
    if problems := dict([*_of_content(destination), *_of_bucket(destination)]):
        raise ValidationError(problems)


def usual_content(destination: Destination) -> Content:
    project = destination.project
    return Content.JOBS if project and not project.key and not project.suppliers.exists() else Content.WHOLE


def _of_content(destination: Destination) -> Problems:
    content = destination.content
    saved = Destination.objects.filter(pk=destination.pk)
    if saved.exclude(project=destination.project, master_list=destination.master_list, content=content).exists():
        yield "content", _("What a destination receives cannot be changed. Add another one.")
    elif bool(destination.project) == bool(destination.master_list):
        yield "project", _("Choose either a project or a list.")
    elif content == Content.JOBS and destination.master_list:
        yield "content", _("A list is sent whole, or by its changes.")
    elif not destination.pk and content != Content.JOBS and usual_content(destination) == Content.JOBS:
        yield "content", _("This project has no key and no suppliers, so it has no catalogue. Send each job's output.")
    elif not destination.pk and content == Content.JOBS and destination.project.suppliers.exists():
        yield "content", _("This project has suppliers. Send its catalogue, whole or by its changes.")
    if content == Content.CHANGES and destination.output["params"].get("shop"):
        yield "output", _("A shop's import file cannot say that an article was removed. Send everything instead.")
    if content != Content.WHOLE and NUMBER not in destination.name_pattern:
        yield "file_name", _("Put {number} into the name, or a file could replace one that has not been read yet.")


def _of_bucket(destination: Destination) -> Problems:
    if not destination.url.startswith("s3:"):
        for name in ("endpoint", "region"):
            if destination.url and getattr(destination, name):
                yield name, _("This is only for an address that begins with s3://.")
        return
    if ":" in (parts := urlsplit(destination.url)).netloc or parts.query:
        yield "url", _("Write the bucket as s3://bucket/folder, and its server in the field for that.")
    if destination.endpoint and not _is_server(destination.endpoint):
        yield "endpoint", _("Enter only the server's address, such as https://s3.example.com.")
    with suppress(RemoteError):  # its log says that they cannot be read
        keys = destination.address().credentials
        if not (keys.username and keys.password and keys.username.isascii()):
            yield "username", _("Enter the access key as the user name, and the secret key as the password.")


def _is_server(url: str) -> bool:
    try:
        parts = split_address(url, ("https", "http"))
    except ValueError:
        return False
    return not ("@" in parts.netloc or parts.query or parts.fragment)
