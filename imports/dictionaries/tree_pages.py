"""A category tree with its articles: on the pages of its list, and on those of a catalogue."""

from collections import Counter
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from imports.catalogue.categories import categories_of, category_fields
from imports.catalogue.models import Catalogue
from imports.catalogue.pages import chosen_supplier
from imports.masterdata.admin.lists import MasterDataListAdmin
from imports.masterdata.models import MasterDataList
from imports.masterdata.trees import tree_in
from transformations import Refusal
from transformations.dictionaries.counting import articles_by_category, with_descendants
from transformations.values.tree import CategoryTree


def of_list(admin: MasterDataListAdmin, request: HttpRequest, master_list: MasterDataList) -> HttpResponse:
    """With the articles of the first catalogue that uses it."""
    catalogues = Catalogue.objects.filter(organization=master_list.organization_id, suppliers__isnull=False)
    uses = [
        (catalogue, field)
        for catalogue in catalogues.distinct().prefetch_related("steps")
        for field, name in category_fields(catalogue).items()
        if name == master_list.name
    ]
    try:
        shown = _shown(tree_in(master_list.live), *uses[0] if uses else ()) if master_list.live else {}
    except Refusal as refusal:
        shown = {"problem": refusal.message.translated(_)}
    return admin.render(request, master_list, "tree", uses=uses, **shown)


def of_catalogue(request: HttpRequest, catalogue: Catalogue) -> dict[str, Any]:
    supplier = chosen_supplier(request, catalogue)
    context = {"supplier": supplier, "fields": list(category_fields(catalogue))}
    try:
        categories = categories_of(catalogue, request.GET.get("in", ""))
    except Refusal as refusal:
        return context | {"problem": refusal.message.translated(_)}
    shown = _shown(categories.tree, catalogue, categories.field, supplier) if categories else {}
    return context | shown | {"categories": categories}


def _shown(
    tree: CategoryTree, catalogue: Catalogue | None = None, field: str = "", supplier: int | None = None
) -> dict[str, Any]:
    own = articles_by_category(catalogue.of_supplier(supplier), field) if catalogue else Counter[str]()
    total = with_descendants(own, tree)
    address = f"{catalogue.get_absolute_url()}?{urlencode({'supplier': supplier or ''})}" if catalogue else ""
    return {
        "nodes": [
            [code, parent, tree.labels[code], own[code], total[code], _own_attributes(tree, code)]
            for code, parent in tree.parents.items()
        ],
        "articles_address": address and f"{address}&{urlencode({'in': field})}",
        "unplaced": own[""],
        "unplaced_address": f"{address}&{urlencode({'field': field, 'value': ''})}",
        "astray": [(code, count) for code, count in own.most_common() if code and code not in tree.parents][:10],
        "astray_address": f"{address}&{urlencode({'field': field})}",
    }


def _own_attributes(tree: CategoryTree, code: str) -> str:
    return ", ".join(tree.required[code][len(tree.required.get(tree.parents[code], ())) :])
