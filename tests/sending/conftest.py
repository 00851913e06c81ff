"""Real servers on loopback, and a client of the API."""

import pytest

from tests.api.conftest import api, api_as  # noqa: F401
from tests.remotes.conftest import _loopback, ssh, web  # noqa: F401
from tests.sending.buckets import S3Server


@pytest.fixture(autouse=True)
def _no_waiting(settings):
    settings.SDM_PUSH_QUIET_SECONDS = 0


@pytest.fixture(scope="session")
def s3():
    with S3Server() as server:
        yield server
