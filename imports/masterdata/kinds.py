"""This app's kinds of job."""

from imports.jobs.requests import register
from imports.masterdata.dry_runs import ListDryRun
from imports.masterdata.list_imports import ListImport

register(ListImport)
register(ListDryRun)
