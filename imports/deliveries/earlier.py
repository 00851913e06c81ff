"""The files that a list has taken before, against which a new one is judged."""

from django.db.models import QuerySet

from imports.jobs.models import JobInput
from imports.masterdata.models import MasterDataList


def published_inputs(master_list: MasterDataList, versions: int) -> QuerySet[JobInput]:
    """Those of the live version and of the ones before it, the latest first."""
    up_to_live = master_list.versions.filter(number__lte=(master_list.live and master_list.live.number) or 0)
    jobs = list(up_to_live.order_by("-number").values_list("job", flat=True)[:versions])
    return JobInput.objects.filter(job__in=jobs).select_related("upload").order_by("-job_id", "position")


def patterns_of(master_list: MasterDataList) -> list[str]:
    return master_list.config.get("file_name_patterns") or []
