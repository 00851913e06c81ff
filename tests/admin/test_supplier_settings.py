"""A supplier's Settings page, and the key and guards on a project's."""

import json

import pytest

from imports.files.models import InputFormat
from imports.suppliers.models import Supplier

ANSWER = {"option": "decimal_separator", "value": ",", "scope": "field", "part": "price"}
NO_STEPS = {"steps-TOTAL_FORMS": 0, "steps-INITIAL_FORMS": 0}
GUARDS = {"guards-column": ["price", "unit", ""], "guards-rise_percent": ["12.5", "", ""], "guards-fall_percent": "30"}
SAVED_GUARDS = [{"column": "price", "rise_percent": 12.5, "fall_percent": 30}, {"column": "unit"}]


@pytest.fixture
def supplier(organization, make_project):
    return Supplier.objects.create(organization=organization, name="Volta", project=make_project(), answers=[ANSWER])


def save(client, supplier, **fields):
    form = {"name": "Volta", "project": supplier.project_id, "language": "de", "mode": "replace", "hold_percent": 20}
    response = client.post(f"/admin/suppliers/supplier/{supplier.pk}/change/", form | NO_STEPS | fields)
    supplier.refresh_from_db()
    return response


def test_formats_guards_and_answers_are_saved(client_as, supplier, organization):
    first, second = (InputFormat.objects.create(organization=organization, name=n, file_type="csv") for n in "AB")
    client = client_as("manager")
    assert save(client, supplier, input_formats=[second.pk, first.pk, ""], **GUARDS).status_code == 302
    assert (supplier.formats, supplier.guards, supplier.answers) == ([second, first], SAVED_GUARDS, [ANSWER])
    for reader in (client, client_as("viewer")):
        page = reader.get(f"/admin/suppliers/supplier/{supplier.pk}/change/")
        assert "12.5" in page.text and "price: decimal separator" in page.text
    save(client, supplier, forget=json.dumps(supplier.answers[0]), **{"guards-column": ""})
    assert (supplier.formats, supplier.guards, supplier.answers) == ([], [], [])


def test_another_suppliers_format_cannot_be_chosen(client_as, supplier, organization):
    other = Supplier.objects.create(organization=organization, name="Other", project=supplier.project)
    other.set_formats([InputFormat.objects.create(organization=organization, name="Theirs", file_type="csv")])
    assert save(client_as("manager"), supplier, input_formats=other.formats[0].pk).status_code == 200
    assert supplier.formats == []


def test_an_older_page_does_not_undo_a_colleagues_change(client_as, supplier):
    client = client_as("manager")
    opened = client.get(f"/admin/suppliers/supplier/{supplier.pk}/change/").context["opened"]
    save(client, supplier, email="prices@volta.example", _opened=opened)
    assert save(client, supplier, contact="Sales desk", _opened=opened).context["conflict"]
    assert (supplier.email, supplier.contact) == ("prices@volta.example", "")


def test_a_project_has_its_key_and_guards_without_json(client_as, make_project):
    project, client = make_project(), client_as("manager")
    address, form = f"/admin/jobs/project/{project.pk}/change/", {"name": "P", "key": "sku\r\nsize", **NO_STEPS}
    assert client.post(address, form | GUARDS).status_code == 302
    project.refresh_from_db()
    assert (project.key, project.guards) == (["sku", "size"], SAVED_GUARDS)
    assert "Name the field" in client.post(address, form | {"guards-rise_percent": "5"}).text
