"""The catalogue's variants, grouped under their parents."""

from functools import partial
from operator import itemgetter
from typing import Any

from django.http import HttpRequest
from django.utils.http import urlencode

from imports.catalogue.models import Catalogue
from imports.catalogue.pages import chosen_supplier, described
from imports.masterdata.admin.tables import paged
from transformations.catalogue.products import Product, find_products


def variants(request: HttpRequest, catalogue: Catalogue) -> dict[str, Any]:
    supplier, search = chosen_supplier(request, catalogue), request.GET.get("q", "").strip()[:200]
    read = partial(find_products, catalogue.of_supplier(supplier), catalogue.layout, search)
    (products, _), page = paged(request, read, itemgetter(1))
    return {"supplier": supplier, "search": search, "page": page, "products": [_shown(catalogue, p) for p in products]}


def variants_url(catalogue: Catalogue, supplier: int, code: str) -> str:
    """The articles of one product."""
    query: dict[str, Any] = {"supplier": supplier, "field": catalogue.layout.parent, "value": code}
    return f"{catalogue.get_absolute_url()}?{urlencode(query)}"


def _shown(catalogue: Catalogue, product: Product) -> dict[str, Any]:
    layout, owner = catalogue.layout, product.variants[0].assortment
    return {
        "code": product.code,
        "supplier": owner,
        "count": product.count,
        "url": variants_url(catalogue, owner.supplier, product.code),
        "is_cut": product.count > len(product.variants),
        "variants": [
            (described(each, layout), [each.values[axis] for axis in layout.axes]) for each in product.variants
        ],
    }
