"""An article's page: its values with their sources, what waits, its price over time and the other offers."""

from typing import Any

from django.utils import timezone

from imports.catalogue.models import Catalogue
from imports.catalogue.pages import described, key_in_words
from imports.catalogue.price_chart import price_chart
from imports.catalogue.variants_page import variants_url
from imports.configuration.steps import steps_of
from imports.jobs.models import Job
from imports.jobs.previews import MAX_COLUMNS
from imports.suppliers.models import Supplier
from imports.suppliers.waiting import declined_of
from transformations import Plan
from transformations.catalogue.article import Article, Value, read_article
from transformations.catalogue.offers import offers_for
from transformations.dictionaries.fields import choices_behind, listed_fields
from transformations.names import fold


def article(catalogue: Catalogue, supplier: Supplier, key: str) -> dict[str, Any]:
    """Without `values` if the supplier has no such live article."""
    layout, title = catalogue.layout, key_in_words(key)[:200]
    own = next(iter(catalogue.of_supplier(supplier.pk)), None)
    plan = _plan(catalogue, supplier)
    found = own and read_article(own, key, layout, plan, declined_of(supplier.pk))
    if not (own and found):
        return {"title": title}
    jobs, offers = _jobs(supplier, found), offers_for(catalogue.assortments, own, found.row, layout)
    parent = next((value.text for value in found.values if value.name == layout.parent), "")
    values = found.values
    if len(values) > MAX_COLUMNS:  # most are features of other articles
        values = [value for value in values if value.text or any(cell.value for cell in value.cells)]
    return {
        "title": title,
        "empty_fields": len(found.values) - len(values),
        "parent": parent and {"code": parent, "url": variants_url(catalogue, supplier.pk, parent)},
        "name": next((value.text[:200] for value in found.values if value.name == layout.title), ""),
        "values": [
            (value, [(cell, jobs.get(cell.job)) for cell in value.cells], _chosen(plan, value)) for value in values
        ],
        "waiting": found.waiting,
        "waits_on": jobs.get(found.waiting[0]["job"]) if found.waiting else None,
        "is_declined": found.is_declined,
        "chart": price_chart(found.prices, timezone.now()),
        "groups": [[(offer, described(offer.article, layout)) for offer in group] for group in offers.groups],
        "others": offers.others,
        "not_shown": offers.others + bool(offers.groups) - sum(map(len, offers.groups)),
    }


def _plan(catalogue: Catalogue, supplier: Supplier) -> Plan:
    """The steps that made the live version. Once its job is gone, today's are the nearest."""
    made = Job.objects.filter(article_versions=supplier.live_id).values_list("plan", flat=True).first()
    if made and made.get("articles"):
        return Plan.parse({name: made[name] for name in ("steps", "articles", "choices") if name in made})
    own = steps_of(supplier)
    return Plan.parse(
        {"steps": own + steps_of(catalogue), "articles": {"key": catalogue.layout.key, "own_steps": len(own)}}
    )


def _chosen(plan: Plan, value: Value) -> list[tuple[str, str]]:
    fields = listed_fields(step.model_dump() for step in plan.steps) if plan.choices else ()
    own = next((field for field in fields if fold(field.name) == fold(value.name)), None)
    return choices_behind(own, plan.choices, [cell.value for cell in value.cells], value.text) if own else []


def _jobs(supplier: Supplier, found: Article) -> dict[str, Job]:
    named = {cell.job for value in found.values for cell in value.cells} | {change["job"] for change in found.waiting}
    jobs = Job.objects.filter(organization=supplier.organization_id, pk__in=filter(str.isdecimal, named))
    return {str(job.pk): job for job in jobs.defer(*Job.BULKY)}
