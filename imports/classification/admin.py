"""What classification adds to the pages of jobs."""

from imports.classification.views import category_urls, on_jobs_page
from imports.jobs.admin import JobAdmin

JobAdmin.routes.append(category_urls)
JobAdmin.page_parts.append(on_jobs_page)
