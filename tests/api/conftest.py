"""An API client for each role."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from rest_framework.test import APIClient

from imports.accounts.models import ApiToken
from imports.accounts.tokens import issue
from imports.jobs.models import Job
from tests.worker import run_here


class Api(APIClient):
    """Takes paths below /api/v1/, and sends JSON unless told otherwise."""

    default_format = "json"

    def __init__(self, user, organization):
        super().__init__()
        self.user, self.token = user, ApiToken(user=user, organization=organization, name="Test")
        self.secret = issue(self.token)
        self.credentials(HTTP_AUTHORIZATION=f"Token {self.secret}")

    def generic(self, method, path, *args, **kwargs):
        return super().generic(method, path if path.startswith("http") else f"/api/v1/{path}", *args, **kwargs)

    def add(self, path, **body):
        response = self.post(path, body)
        assert response.status_code == 201, response.json()
        return response.json()["id"]

    def upload(self, path, content=b"sku,price\n007,1.50\n", headers=None, **fields):
        body = {"file": SimpleUploadedFile("prices.csv", content), **fields}
        return self.post(path, body, format="multipart", headers=headers)

    def finished(self, response):
        """Runs the job that a response announced, and returns it as the API then shows it."""
        assert response.status_code == 202, response.json()
        run_here(Job.objects.get(pk=response.json()["id"]))
        return self.get(f"jobs/{response.json()['id']}/").json()

    def faults(self, response):
        assert response.status_code == 400, response.json()
        return [error["path"] for error in response.json()["errors"]]


@pytest.fixture
def api_as(make_user, organization):
    def connect(role=None, organization=organization, user=None):
        return Api(user or make_user(role, organization), organization)

    return connect


@pytest.fixture
def api(api_as):
    return api_as("manager")
