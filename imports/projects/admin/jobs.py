"""What projects add to the pages of jobs: the wizard, dry runs, and the ways on from a job."""

from typing import Any

from imports.jobs.admin import JobAdmin
from imports.jobs.models import Job
from imports.projects import ready_made
from imports.projects.admin.dry_runs import DryRunViews
from imports.projects.runs import ProjectRun
from imports.projects.wizard.views import WizardViews

MENDED_BY_MAPPING = ("missing_column", "exception_in_doubt", "dated_column_in_doubt")


def offers(job: Job) -> dict[str, Any]:
    if not isinstance(job.request, ProjectRun):
        return {}
    was_tried = job.results_folder or job.report.get("file_type")
    has_saved_settings = job.project is not None and job.request.format is None
    has_no_steps = bool(job.results_folder and job.project and not job.project.steps.exists())
    return {
        "lacks_format": bool(was_tried and not job.report.get("format")),
        "needs_mapping": has_saved_settings and (job.error_code in MENDED_BY_MAPPING or has_no_steps),
    }


JobAdmin.page_parts.append(offers)
JobAdmin.job_actions["add_format"] = ready_made.add_and_run_again
JobAdmin.routes += [lambda admin: WizardViews(admin).urls(), lambda admin: DryRunViews(admin).urls()]
