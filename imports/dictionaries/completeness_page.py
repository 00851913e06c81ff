"""A catalogue's completeness, for each supplier and each category."""

from collections import defaultdict
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest
from django.utils.translation import gettext as _

from imports.catalogue.categories import categories_of, category_fields, chosen_category
from imports.catalogue.models import Catalogue, assortment
from imports.catalogue.pages import chosen_supplier
from imports.jobs.models import Publication, Status
from imports.masterdata.admin.tables import ROWS_A_PAGE
from imports.suppliers.versions import SupplierVersion
from transformations import Refusal
from transformations.catalogue.assortment import Assortment
from transformations.dictionaries.completeness import Completeness, by_category


def page(request: HttpRequest, catalogue: Catalogue) -> dict[str, Any]:
    supplier, chosen = chosen_supplier(request, catalogue), chosen_category(request, catalogue)
    context = {"supplier": supplier, "fields": list(category_fields(catalogue))}
    try:
        categories = categories_of(catalogue, request.GET.get("in", ""))
    except Refusal as refusal:
        return context | {"problem": refusal.message.translated(_)}
    if categories is None:
        return context
    wanted = categories.below(chosen[1]) if chosen else None
    suppliers, parts, unplaced = [], defaultdict(list), 0
    for each in (each for each in _assortments(catalogue) if supplier in (None, each.supplier)):
        found = by_category(each, tuple(catalogue.key), categories.field, categories.tree)
        own = {code: found[code] for code in found if code and (wanted is None or code in wanted)}
        unplaced += found[""].articles if "" in found and not chosen else 0
        suppliers += [(each, Completeness.sum(own.values()))] if own else []
        for code, figures in own.items():
            parts[code].append(figures)
    order = {
        code: (-sum(each.incomplete for each in own), -sum(each.articles for each in own))
        for code, own in parts.items()
    }
    shown = Paginator(sorted(order, key=order.__getitem__), ROWS_A_PAGE).get_page(request.GET.get("page"))
    return context | {
        "categories": categories,
        "category": chosen and (chosen[1], categories.in_words(chosen[1])),
        "overall": Completeness.sum(figures for _each, figures in suppliers),
        "unplaced": unplaced,
        "by_supplier": sorted(suppliers, key=lambda pair: pair[1].percent),
        "by_category": [
            (code, categories.in_words(code), code in categories.tree.parents, Completeness.sum(parts[code]))
            for code in shown
        ],
        "page": shown,
        "has_articles": bool(suppliers),
    }


def _assortments(catalogue: Catalogue) -> list[Assortment]:
    """A first delivery is held if all its rows were rejected, and it is the one that lacks the most."""
    held = SupplierVersion.objects.filter(supplier__project=catalogue, supplier__live=None, records=0)
    held = held.filter(job__status=Status.REVIEW, job__publication=Publication.HELD).order_by("pk")
    latest = {row[0]: assortment(*row) for row in held.values_list("supplier", "supplier__name", "folder", "records")}
    return [*catalogue.assortments, *latest.values()]
