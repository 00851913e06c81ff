"""This app's kinds of job."""

from imports.jobs.requests import register
from imports.projects.dry_runs import ProjectDryRun
from imports.projects.layouts.proposals import LayoutProposal
from imports.projects.runs import ProjectRun
from imports.projects.wizard.proposals import Proposal

register(ProjectRun)
register(ProjectDryRun)
register(Proposal)
register(LayoutProposal)
