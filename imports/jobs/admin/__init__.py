from imports.jobs.admin import jobs
from imports.masterdata.admin import jobs as list_jobs

__all__ = ["jobs", "list_jobs"]
