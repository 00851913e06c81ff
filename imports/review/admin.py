"""What the review adds to the pages of jobs."""

from imports.jobs.admin import JobAdmin
from imports.review.views import review_state, review_urls

JobAdmin.routes.append(review_urls)
JobAdmin.page_parts.append(lambda job: {"review": review_state(job)})
