import pytest

from tests.admin.suppliers import add_layout, add_supplier
from tests.links.supplying import FIELDS, GERMAN, Guest


@pytest.fixture
def make_guest(organization):
    def make(own=(GERMAN,), shared=(FIELDS,), name="Volta", guards=(), **fields):
        project = add_layout(organization, f"Layout of {name}", shared, guards=list(guards))
        return Guest(add_supplier(organization, name, own, project, **fields))

    return make


@pytest.fixture
def guest(make_guest):
    return make_guest()
