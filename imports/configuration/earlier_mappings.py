"""What an organization's saved projects and lists map from which column. Suggestions learn from it."""

from imports.jobs.models import Step
from imports.masterdata.models import MasterDataList
from transformations.suggest.mapped import pairs_in_columns, pairs_in_step
from transformations.suggest.mappings import Pair


def earlier_mappings(organization_id: int) -> list[Pair]:
    steps = Step.objects.filter(project__organization_id=organization_id, type="mapping").order_by("-pk")
    lists = MasterDataList.objects.filter(organization_id=organization_id).order_by("-pk")
    pairs = [pair for step in steps for pair in pairs_in_step(step.params)]
    pairs += [pair for found in lists for pair in pairs_in_columns(found.config.get("columns") or {})]
    return list(dict.fromkeys(pairs))
