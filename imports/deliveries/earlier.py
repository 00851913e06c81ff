"""The files that a list or a supplier has taken before, against which a new one is judged."""

from django.db.models import QuerySet

from imports.jobs.models import UNFINISHED, Job, JobInput
from imports.masterdata.models import MasterDataList
from imports.masterdata.versioned import Versioned


def published_inputs(owner: Versioned, versions: int) -> QuerySet[JobInput]:
    """Those of the live version and of the ones before it, the latest first."""
    up_to_live = owner.versions.filter(number__lte=(owner.live and owner.live.number) or 0)
    jobs = list(up_to_live.order_by("-number").values_list("job", flat=True)[:versions])
    return JobInput.objects.filter(job__in=jobs).select_related("upload").order_by("-job_id", "position")


def overtaken_inputs(job: Job) -> QuerySet[JobInput]:
    """Those of the earlier deliveries that are still being imported, the latest first."""
    jobs = Job.objects.filter(kind=job.kind, master_list=job.master_list_id, supplier=job.supplier_id)
    inputs = JobInput.objects.filter(job__in=jobs.filter(pk__lt=job.pk, status__in=UNFINISHED))
    return inputs.select_related("upload").order_by("-job_id", "position")


def patterns_of(master_list: MasterDataList) -> list[str]:
    return master_list.config.get("file_name_patterns") or []
