"""Runs a job in the test's own process and transaction."""

from uuid import uuid4

from imports.jobs.events import react
from imports.jobs.models import Job, Reaction
from imports.jobs.worker.runner import run_job, work_on


def run_here(job):
    run_job(job.pk, uuid4().hex, work_on)
    job.refresh_from_db()
    return job


def write_workbooks_here(seconds=0):
    return [run_here(job) for job in Job.objects.filter(kind__regex="(workbook|export)$", status="queued")]


def react_here():
    while reaction := Reaction.objects.first():
        react(reaction.pk)
