"""Deliveries to a list of articles, for the tests of lists."""

from django.core.files.base import ContentFile
from django.urls import reverse

from imports.jobs.intake import submit
from imports.masterdata.list_imports import ListImport
from imports.masterdata.models import MasterDataList
from imports.masterdata.reading import read_records
from tests.worker import run_here


def add_list(organization, name="Articles", **fields):
    return MasterDataList.objects.create(organization=organization, name=name, list_type="articles", **fields)


def articles(count, description="bolt"):
    return "article_id1,description\n" + "".join(f"{number},{description}\n" for number in range(count))


def import_into(master_list, files, user=None):
    return submit(ListImport(master_list=master_list.pk), files, master_list.organization, user)


def deliver(master_list, text, run=True, name="articles.csv"):
    job = import_into(master_list, [ContentFile(text.encode(), name)])
    return run_here(job) if run else job


def live_rows(master_list):
    master_list.refresh_from_db()
    return read_records(master_list.live, offset=0, limit=1000).rows


def page_of(master_list, page, *arguments):
    return reverse(f"admin:masterdata_masterdatalist_{page}", args=[master_list.pk, *arguments])
