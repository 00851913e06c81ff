"""This app's kinds of job."""

from imports.catalogue.exports import CatalogueExport, LargeCatalogueExport
from imports.jobs.requests import register

register(CatalogueExport)
register(LargeCatalogueExport)
