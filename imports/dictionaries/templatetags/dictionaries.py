"""What the pages of jobs and lists, and the home page, say about unknown values and trees."""

from typing import Any

from django import template

from imports.accounts.access import scoped
from imports.dictionaries.queue import waiting
from imports.dictionaries.set_up.forms import what_it_holds
from imports.jobs.models import Job
from imports.masterdata.trees import is_tree

register = template.Library()
register.filter("is_tree", is_tree)
register.filter("what_it_holds", what_it_holds)


@register.inclusion_tag("admin/dictionaries/on_job.html")
def unknown_values_of(job: Job) -> dict[str, Any]:
    is_open = job.has_unknown_values and (job.request.is_short_lived or waiting(Job.objects.filter(pk=job.pk)).exists())
    causes = job.report["causes"] if is_open else []
    fields = dict.fromkeys(each["cause"].params["name"] for each in causes if each["code"] == "unknown_value")
    return {"job": job, "fields": list(fields), "mended": job.report.get("mended")}


@register.simple_tag(takes_context=True)
def jobs_with_unknown_values(context: template.RequestContext) -> int:
    return waiting(scoped(Job.objects.all(), context.request.user)).count()
