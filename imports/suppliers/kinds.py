"""This app's kinds of job."""

from imports.jobs.requests import register
from imports.suppliers.deliveries import SupplierDelivery
from imports.suppliers.recomputing import Recomputation, RecomputationPreview

register(SupplierDelivery)
register(Recomputation)
register(RecomputationPreview)
