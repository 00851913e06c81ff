"""Calls a running SDM's API over HTTP, as another program would."""

import requests

from tests.e2e.service import wait_for


def new_token(installation, organization):
    """For the admin of a new organization."""
    user = organization.lower().replace(" ", "-")
    return installation.manage("adduser", user, "--organization", organization, "--role", "admin", "--token").split()[
        -1
    ]


class Api(requests.Session):
    def __init__(self, url, token):
        super().__init__()
        self.url, self.trust_env = f"{url}/api/v1/", False
        self.headers["Authorization"] = f"Token {token}"

    def request(self, method, path, **kwargs):
        response = super().request(method, self.url + path, timeout=60, **kwargs)
        assert response.ok, response.text
        return response

    def status_of(self, method, path, **kwargs):
        """For a call that may be refused."""
        return super().request(method, self.url + path, timeout=60, **kwargs).status_code

    def add(self, path, **body):
        return self.post(path, json=body).json()["id"]

    def upload(self, path, content, **fields):
        return self.post(path, files={"file": ("delivery.csv", content)}, data=fields).json()["id"]

    def finished(self, job):
        wait_for(lambda: self.get(f"jobs/{job}/").json()["status"] not in ("queued", "running"), f"job {job}")
        return self.get(f"jobs/{job}/").json()
