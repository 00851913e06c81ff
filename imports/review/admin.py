"""What the review adds to the pages of jobs."""

from imports.jobs.admin import JobAdmin
from imports.review.questions import answering
from imports.review.questions.dry_runs import dry_run_question_urls
from imports.review.questions.views import question_urls, questions_on_page
from imports.review.views import review_state, review_urls

JobAdmin.routes.append(review_urls)
JobAdmin.page_parts.append(lambda job: {"review": review_state(job)})
JobAdmin.routes += [question_urls, dry_run_question_urls]
JobAdmin.page_parts.append(questions_on_page)
JobAdmin.job_actions["accept_unanswered"] = answering.accept_unanswered
