"""Fields that read lists, measures under a guard, and the catalogue's variants."""

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from imports.configuration.steps import steps_of
from imports.files.models import OutputFormat
from imports.masterdata.lookups import users_of
from tests.admin import lists
from tests.admin.suppliers import add_layout, deliver
from tests.admin.test_lookups import custom_list

VARIANTS = {"type": "variants", "name": "parent", "by": ["model"], "axes": ["size"]}
FIELDS = [{"name": "price", "type": "number"}, {"name": "weight", "type": "measure", "unit": "g"}]
HEADER = "sku;model;size;price;weight\n"


def test_fields_follow_a_renamed_list_and_need_its_records(organization, make_project, make_job):
    colours = custom_list(organization, "Colours", key=["code"])
    field = {"name": "colour", "type": "select", "options_from": {"list": "Colours", "column": "code"}}
    project = make_project({"type": "normalization", "fields": [field]})
    with pytest.raises(ValidationError, match="no records"):
        make_job(project, b"sku,colour\n1,RED\n")
    lists.deliver(colours, "code,label\nred,Red\n")
    colours.name = "Shades"
    colours.save()
    assert steps_of(project)[0]["fields"][0]["options_from"]["list"] == "Shades"
    assert users_of(colours) == ["Project “Catalogue”"]
    assert make_job(project, b"sku,colour\n1,RED\n").rows_output == 1


@pytest.fixture
def project(organization):
    project = add_layout(organization, steps=[{"type": "normalization", "fields": FIELDS}, VARIANTS])
    project.guards = [{"column": "weight", "rise_percent": 10}]
    project.save()
    for name, rows in (("Acme", "1;T;S;1;1 kg\n2;U;S;1;1 kg\n3;T;XXL;2;2 kg\n4;;;1;\n"), ("Volta", "9;T;S;1;5 g\n")):
        deliver(project.suppliers.create(organization=organization, name=name, hold_percent=100), HEADER + rows)
    return project


def test_a_guard_compares_measures_in_the_fields_unit(project):
    job = deliver(project.suppliers.get(name="Acme"), HEADER + "1;T;S;1;1000 g\n2;U;S;1;1 t\n")
    assert job.changes_waiting == 1


def test_variants_stand_under_their_own_suppliers_parent(project, client_as):
    viewer = client_as("viewer")

    def shown(**query):
        products = viewer.get(reverse("admin:catalogue_variants", args=[project.pk]), query).context["products"]
        return [(p["supplier"].name, p["code"], [(a["key"], *axes) for a, axes in p["variants"]]) for p in products]

    shirts = ("Acme", "T", [("1", "S"), ("3", "XXL")])
    assert shown() == [shirts, ("Acme", "U", [("2", "S")]), ("Volta", "T", [("9", "S")])]
    assert shown(q="xxl") == [shirts]


def test_the_export_for_a_shop_has_the_steps_variants(project, client_as):
    params = {"columns": [{"name": "SKU", "from": "sku"}], "shop": {"system": "woocommerce"}}
    shop = OutputFormat.objects.create(organization=project.organization, name="shop", file_type="csv", params=params)
    project.output_formats.add(shop)
    query = {"output": "shop.csv", "supplier": project.suppliers.get(name="Acme").pk}
    answer = client_as("viewer").get(reverse("admin:catalogue_download", args=[project.pk]), query)
    assert b"".join(answer.streaming_content).count(b"variation") == 3
