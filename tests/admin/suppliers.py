"""A supplier in a project with a key and a guard on its price, and deliveries to it."""

from django.core.files.base import ContentFile

from imports.configuration.steps import replace_steps
from imports.deliveries.receiving import receive
from imports.masterdata.reading import read_records
from imports.projects.models import Project
from imports.suppliers import decisions
from imports.suppliers.deliveries import SupplierDelivery
from imports.suppliers.models import Supplier
from imports.suppliers.waiting import waiting_changes
from tests.worker import run_here

LAYOUT = {"type": "normalization", "fields": [{"name": "price", "type": "number"}]}
GUARDS = [{"column": "price", "rise_percent": 10, "fall_percent": 30}]


def add_layout(organization, name="Articles", steps=(LAYOUT,), key=("sku",), guards=GUARDS):
    project = Project.objects.create(organization=organization, name=name, key=list(key), guards=guards)
    replace_steps(project, steps)
    return project


def add_supplier(organization, name="Volta", steps=(), project=None, **fields):
    """Without a project, all of an organization's suppliers share one."""
    project = project or Project.objects.filter(organization=organization, name="Articles").first()
    supplier = Supplier.objects.create(
        organization=organization, name=name, project=project or add_layout(organization), **fields
    )
    replace_steps(supplier, steps)
    return supplier


def prices(**by_sku):
    return "sku,price\n" + "".join(f"{sku},{price}\n" for sku, price in by_sku.items())


def deliver(supplier, content, run=True, name="prices.csv", user=None, channel="admin", **request):
    """`deliver(add_supplier(organization), prices(A=10))` gives the finished job."""
    file = ContentFile(content.encode() if isinstance(content, str) else content, name)
    job = receive(SupplierDelivery(supplier=supplier.pk, **request), [file], supplier.organization, user, channel).job
    if run:
        run_here(job)
    supplier.refresh_from_db()
    return job


def live(supplier, column="price"):
    """By the first column."""
    supplier.refresh_from_db()
    page = read_records(supplier.live, offset=0, limit=1000)
    return {row[0]: row[page.columns.index(column)] for row in page.rows}


def waiting(job, declined=False):
    return waiting_changes(job, declined).to_arrow().to_pylist()


def decisions_for(job, *skus, declined=False):
    return [row["decision"] for row in waiting(job, declined) if row["key"] in skus]


def approve(job, user, *skus):
    """These articles' changes, or all, as far as the worker's end."""
    decisions.approve(job, user, decisions_for(job, *skus) if skus else None)
    return run_here(job)
