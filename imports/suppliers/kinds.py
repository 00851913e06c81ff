"""This app's kinds of job."""

from imports.jobs.requests import register
from imports.suppliers.deliveries import SupplierDelivery
from imports.suppliers.dry_runs import SupplierDryRun
from imports.suppliers.onboarding.proposals import MappingProposal
from imports.suppliers.recomputing import Recomputation, RecomputationPreview

register(SupplierDelivery)
register(Recomputation)
register(RecomputationPreview)
register(SupplierDryRun)
register(MappingProposal)
