"""An upload for which the disk has no room."""

import errno
import gc
import shutil
from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile, TemporaryUploadedFile

from imports.accounts.models import ApiToken
from imports.accounts.tokens import issue
from imports.jobs.models import Job

CONTENT = b"sku\n" + b"007\n" * 1_000_000


@pytest.fixture(params=["full from the start", "filled meanwhile", "a write fails"])
def parts(request, monkeypatch, settings, tmp_path):
    """Lists what is in the temporary folder. The garbage collector must not be what empties it."""
    settings.FILE_UPLOAD_TEMP_DIR = tmp_path

    def written():
        return sum(path.stat().st_size for path in tmp_path.iterdir())

    def write(upload, data):
        if written() > 1_000_000:
            raise OSError(errno.ENOSPC, "No space left on device")
        upload.file.write(data)

    if request.param == "a write fails":
        monkeypatch.setattr(TemporaryUploadedFile, "write", write)
    else:
        room = 1_000_000 if request.param == "filled meanwhile" else 0
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**12 if written() < room else 10**6))
    gc.disable()
    yield lambda: list(tmp_path.iterdir())
    gc.enable()


@pytest.mark.parametrize("address", ["/admin/jobs/job/add/", "/api/v1/jobs/"])
def test_it_is_refused_with_the_reason_and_leaves_nothing(client_as, make_project, organization, parts, address):
    client = client_as("member")
    token = issue(ApiToken(user=client.user, organization=organization, name="ERP"))
    fields = {"project": make_project().pk, "file": SimpleUploadedFile("large.csv", CONTENT)}
    response = client.post(address, fields, headers={"Authorization": f"Token {token}"})
    assert (response.status_code, "no room on its disk" in response.text) == (503, True)
    assert (parts(), Job.objects.count()) == ([], 0)
