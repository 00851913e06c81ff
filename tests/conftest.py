"""Fixtures for every test that uses the database: two organizations and their people."""

import pytest
from django.test import Client

from imports.accounts.models import Membership, Organization, User


@pytest.fixture
def organization(db):
    return Organization.objects.create(name="Nordwerk")


@pytest.fixture
def other_organization(db):
    return Organization.objects.create(name="Secret Rival")


@pytest.fixture
def make_user(organization):
    def make(role, organization=organization, name=None):
        user = User.objects.create_user(name or f"{role}-{organization.pk}", password="correct horse")
        Membership.objects.create(user=user, organization=organization, role=role)
        return user

    return make


@pytest.fixture
def client_as(make_user):
    """`client_as("manager")` is a client signed in with that role; its user is `client.user`."""

    def sign_in(*args, **kwargs):
        client = Client()
        client.user = make_user(*args, **kwargs)
        client.force_login(client.user, backend="django.contrib.auth.backends.ModelBackend")
        return client

    return sign_in


@pytest.fixture(autouse=True)
def _own_storage(request, settings, tmp_path_factory):
    """Ids repeat from test to test, and so would the paths of stored files."""
    if {"db", "transactional_db"} & set(request.fixturenames):
        settings.MEDIA_ROOT = tmp_path_factory.mktemp("files")
