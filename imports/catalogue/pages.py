"""The catalogue's tables: all articles, and the products that several suppliers offer."""

from functools import partial
from operator import attrgetter, itemgetter
from typing import Any

from django.http import Http404, HttpRequest
from django.urls import reverse
from django.utils.http import urlencode

from imports.catalogue.categories import chosen_category
from imports.catalogue.models import Catalogue
from imports.masterdata.admin.tables import paged
from transformations.catalogue.finding import Listed, find_articles, shown_articles, shown_columns
from transformations.catalogue.layout import Layout
from transformations.catalogue.overlaps import read_overlaps
from transformations.table.supplied import SEPARATOR

MOST_FILTERS = 5


def article_url(supplier: int, key: str) -> str:
    return f"{reverse('admin:catalogue_article', args=[supplier])}?{urlencode({'key': key})}"


def key_in_words(key: str) -> str:
    return key.replace(SEPARATOR, " · ")


def described(article: Listed, layout: Layout) -> dict[str, Any]:
    """For templates, which cannot look a value up by a name that is a variable."""
    roles = {role: article.values.get(getattr(layout, role), "") for role in ("title", "gtin", "number", "price")}
    return roles | {
        "supplier": article.assortment,
        "url": article_url(article.assortment.supplier, article.key),
        "key": key_in_words(article.key)[:200],
        "manufacturer": article.values.get(layout.manufacturer or "", ""),
        "terms": [(name, article.values[name]) for name in layout.terms],
        "cells": [value for name, value in article.values.items() if name not in layout.key],
    }


def chosen_supplier(request: HttpRequest, catalogue: Catalogue) -> int | None:
    if not (asked := request.GET.get("supplier", "")):
        return None
    if not (asked.isdecimal() and len(asked) < 19 and catalogue.suppliers.filter(pk=int(asked)).exists()):
        raise Http404
    return int(asked)


def articles(request: HttpRequest, catalogue: Catalogue) -> dict[str, Any]:
    supplier, layout = chosen_supplier(request, catalogue), catalogue.layout
    search = request.GET.get("q", "").strip()[:200]
    asked = zip(request.GET.getlist("field"), request.GET.getlist("value"), strict=False)
    filters = dict([(name, value.strip()) for name, value in asked if name][:MOST_FILTERS])
    unknown = [name for name in filters if name not in layout.columns]
    assortments = [] if unknown else catalogue.of_supplier(supplier)
    wanted: dict[str, str | frozenset[str]] = dict(filters)
    if category := chosen_category(request, catalogue):
        wanted.setdefault(category[0].field, category[0].below(category[1]))
    found, page = paged(request, partial(find_articles, assortments, search, wanted), attrgetter("total"))
    columns = shown_columns(layout, [name for name in wanted if name not in unknown])
    return {
        "supplier": supplier,
        "search": search,
        "filters": [*filters.items(), ("", "")][:MOST_FILTERS],
        "is_narrowed": supplier or search or wanted,
        "category": category and (category[0].field, category[1], category[0].in_words(category[1])),
        "unknown": unknown,
        "columns": [name for name in columns if name not in layout.key],
        "hidden_columns": len(set(layout.columns) - set(columns)),
        "rows": [described(article, layout) for article in shown_articles(found, layout, columns)],
        "page": page,
    }


def overlaps(request: HttpRequest, catalogue: Catalogue) -> dict[str, Any]:
    supplier, layout = chosen_supplier(request, catalogue), catalogue.layout
    (found, _), page = paged(request, partial(read_overlaps, catalogue.assortments, layout, supplier), itemgetter(1))
    rows = [(each, described(each.first, layout), each.dearest and described(each.dearest, layout)) for each in found]
    return {"supplier": supplier, "rows": rows, "page": page}
