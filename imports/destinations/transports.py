"""Brings one file to a destination, where it appears whole or not at all."""

import posixpath
import re
from typing import IO
from urllib.parse import quote

from django.conf import settings
from django.core.files import File
from django.utils.http import content_disposition_header

from imports.destinations.models import Destination, Push
from imports.remotes import http
from imports.remotes.addresses import Address
from imports.remotes.errors import RemoteError
from transformations.messages.message import Message

DEFAULT_REGION = "us-east-1"
MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/x-ndjson",
    "parquet": "application/vnd.apache.parquet",
    "zip": "application/zip",
}


def send(destination: Destination, push: Push, file: File) -> None:
    """Raises RemoteError unless the other side has confirmed it."""
    address = destination.address()
    headers = {"Content-Type": MEDIA_TYPES[push.name.rpartition(".")[2]], "Content-Length": str(file.size)}
    if address.scheme == "sftp":
        _upload(destination, address, push.name, file)
    elif address.scheme == "s3":
        _put(destination, address, push.name, file, headers)
    else:
        _post(address, push, file, headers)


def _upload(destination: Destination, address: Address, name: str, file: IO[bytes]) -> None:
    """The next try writes over what a broken one left under the temporary name."""
    from imports.remotes import sftp

    unfinished, path = (posixpath.join(address.file_path, each) for each in (f".{name}.part", name))
    with sftp.session(address, settings.SDM_MAX_PUSH_SECONDS, destination.pin_host_key) as server:
        server.upload(file, unfinished)
        server.rename(unfinished, path)


def _post(address: Address, push: Push, file: IO[bytes], headers: dict[str, str]) -> None:
    named = {"Content-Disposition": content_disposition_header(True, push.name) or ""}
    counted = {"Idempotency-Key": str(push.key), "SDM-File-Number": str(push.number)}
    with http.request("POST", address, file, headers | named | counted, settings.SDM_MAX_PUSH_SECONDS) as answer:
        answer.check()


def _put(destination: Destination, address: Address, name: str, file: IO[bytes], headers: dict[str, str]) -> None:
    """botocore only signs. Its clients would bypass the guard, and could fall back on this machine's own keys."""
    from botocore.auth import S3SigV4Auth
    from botocore.awsrequest import AWSRequest
    from botocore.credentials import Credentials

    region = destination.region or DEFAULT_REGION
    url = object_url(destination.endpoint, region, address.host, posixpath.join(address.path, name))
    signed = AWSRequest("PUT", url, headers, file)
    S3SigV4Auth(Credentials(address.credentials.username, address.credentials.password), "s3", region).add_auth(signed)
    with http.request("PUT", Address(url), file, dict(signed.headers), settings.SDM_MAX_PUSH_SECONDS) as answer:
        if answer.status >= 300 and (code := re.search(rb"<Code>(\w{1,60})</Code>", answer.response.read(4000))):
            facts = {"host": answer.address.host, "status": answer.status, "reason": code[1].decode()}
            is_lasting = answer.status in (301, 403, 404)
            raise RemoteError(Message("remote_status.bucket", **facts), is_lasting)
        answer.check()


def object_url(endpoint: str, region: str, bucket: str, path: str) -> str:
    """Amazon's certificate does not cover a bucket's name that has a point."""
    key = quote(posixpath.normpath(f"/{path.lstrip('/')}"))
    if endpoint or "." in bucket:
        return f"{endpoint.rstrip('/') or f'https://s3.{region}.amazonaws.com'}/{bucket}{key}"
    return f"https://{bucket}.s3.{region}.amazonaws.com{key}"
