"""A supplier's pictures outlast their delivery, stay apart from other suppliers', and show as thumbnails."""

import io
import re
import zipfile
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from PIL import Image

from imports.configuration.steps import replace_steps
from imports.files.models import OutputFormat
from imports.jobs.expiry import delete_job
from imports.pictures.keeping import delete_unused_pictures, opener
from imports.pictures.models import Picture, PictureName
from imports.suppliers.recomputing import recompute
from tests.admin.suppliers import add_layout, add_supplier, deliver, live
from tests.engine.helpers import zipped
from tests.worker import run_here

STEP = {"type": "pictures", "name": "image"}
TABLE = "sku;price;image\nA;1;1.jpg\nB;2;2.jpg\n"


def photo(colour):
    Image.new("RGB", (900, 300), colour).save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


def with_pictures(supplier, table=TABLE, **pictures):
    files = {f"{name[1:]}.jpg": content for name, content in pictures.items()}
    return deliver(supplier, zipped({"a.csv": table, **files}), name="all.zip")


def contents(supplier):
    paths = live(supplier, "image")
    return {sku: path and opener(supplier.organization_id)(path.split("/")[1]).read() for sku, path in paths.items()}


@pytest.fixture
def supplier(organization):
    return add_supplier(organization, project=add_layout(organization, steps=[STEP], guards=[]))


def test_later_deliveries_keep_the_newest_picture_of_each_name(supplier, organization):
    first = with_pictures(supplier, p1=b"one", p2=b"two")
    with_pictures(supplier, p2=b"new")
    with_pictures(supplier, TABLE.replace(";1;", ";3;"), p1=b"one", p2=b"new")
    assert (Picture.objects.count(), PictureName.objects.count()) == (3, 3)
    first.article_versions.update(job=None)
    delete_job(first)
    assert not deliver(supplier, TABLE).report["missing_pictures"]
    assert contents(supplier) == {"A": b"one", "B": b"new"}
    with_pictures(other := add_supplier(organization, "Other"), p1=b"other")
    assert contents(other) == {"A": b"other", "B": ""}


def test_a_step_that_is_added_later_finds_the_pictures(organization, client_as):
    with_pictures(supplier := add_supplier(organization), p1=b"one", p2=b"two")
    replace_steps(supplier.project, [STEP])
    run_here(recompute(supplier, client_as("manager").user))
    assert contents(supplier) == {"A": b"one", "B": b"two"}


def test_an_update_gives_no_article_the_picture_of_another(supplier):
    replace_steps(supplier.project, [STEP | {"named_after": "sku"}])
    with_pictures(supplier, "sku;price\n1;1\n1_2;2\n", p1=b"one", p1_2=b"two")
    before, supplier.mode = live(supplier, "image"), "upsert"
    supplier.save()
    deliver(supplier, "sku;price\n1;3\n")
    assert (live(supplier)["1"], live(supplier, "image")) == ("3", before)


def test_a_held_delivery_lends_no_pictures(supplier):
    rows = "".join(f"X{n};1;\n" for n in range(30))
    with_pictures(supplier, TABLE + rows, p1=b"one")
    assert with_pictures(supplier, p1=b"held").is_held
    deliver(supplier, TABLE.replace(";1;", ";3;") + rows)
    assert contents(supplier)["A"] == b"one"


def test_the_catalogue_is_exported_with_its_pictures(supplier, organization, client_as):
    with_pictures(supplier, p1=b"one", p2=b"two")
    with_pictures(add_supplier(organization, "Other"), p1=b"other")
    output = OutputFormat.objects.create(organization=organization, name="Shop", params={"with_pictures": True})
    supplier.project.output_formats.add(output)
    address = reverse("admin:catalogue_download", args=[supplier.project_id])
    response = client_as("viewer").get(address, {"output": "Shop.zip"})
    assert 'filename="Shop.zip"' in response["Content-Disposition"]
    with zipfile.ZipFile(io.BytesIO(response.getvalue())) as bundle:
        paths = re.findall(r"pictures/\S+", bundle.read("Shop.csv").decode())
        assert sorted(map(bundle.read, paths)) == [b"one", b"other", b"two"]


def test_previews_show_thumbnails_to_the_organization_alone(supplier, client_as, other_organization):
    job, client = with_pictures(supplier, p1=photo("red"), p2=b"<svg onload=x>"), client_as("viewer")
    good, bad = re.findall(r'class="sdm-thumbnail" src="(.*?)"', client.get(job.get_absolute_url()).text)
    small = Image.open(io.BytesIO(client.get(good).content))
    assert small.size == (160, 53) and small.getpixel((9, 9))[0] > 240
    assert client.get(bad).url.endswith("no-thumbnail.svg")
    assert client_as("admin", other_organization).get(good).status_code == 404


def test_pictures_go_when_nothing_names_them(supplier, make_project, make_job, organization):
    with_pictures(supplier, p1=b"one")
    job = make_job(make_project(STEP), zipped({"a.csv": TABLE, "1.jpg": b"one", "2.jpg": b"two"}), "all.zip")
    gone = Picture.objects.get(names__name="2.jpg").digest
    delete_job(job)
    Picture.objects.update(delivered_at=timezone.now() - timedelta(days=2))
    delete_unused_pictures()
    assert contents(supplier)["A"] == b"one" and Picture.objects.count() == 1
    with pytest.raises(FileNotFoundError):
        opener(organization.pk)(gone)
