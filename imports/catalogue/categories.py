"""A catalogue's category field, with its tree as it is now."""

from dataclasses import dataclass

from django.http import Http404, HttpRequest

from imports.configuration.steps import steps_of
from imports.masterdata.models import MasterDataList
from imports.masterdata.trees import tree_in
from imports.projects.models import Project
from transformations import Refusal
from transformations.dictionaries.fields import listed_fields
from transformations.values.tree import CategoryTree


@dataclass(frozen=True)
class Categories:
    field: str
    master_list: MasterDataList
    tree: CategoryTree

    def below(self, code: str) -> frozenset[str]:
        """This one and its descendants."""
        return frozenset(each for each in self.tree.parents if code in self.tree.path(each))

    def in_words(self, code: str) -> str:
        return self.tree.path_in_words(code) if code in self.tree.parents else code


def category_fields(project: Project) -> dict[str, str]:
    """The name of each one's list."""
    return {field.name: field.list_name for field in listed_fields(steps_of(project)) if field.is_tree}


def categories_of(project: Project, field: str = "") -> Categories | None:
    """Of that field, or else the first. Raises Refusal if its list is no tree."""
    fields = category_fields(project)
    field = field if field in fields else next(iter(fields), "")
    lists = MasterDataList.objects.filter(organization=project.organization_id).select_related("live")
    found = lists.filter(name=fields[field]).first() if field else None
    return Categories(field, found, tree_in(found.live)) if found and found.live else None


def chosen_category(request: HttpRequest, project: Project) -> tuple[Categories, str] | None:
    if not (code := request.GET.get("category", "")):
        return None
    try:
        categories = categories_of(project, request.GET.get("in", ""))
    except Refusal:
        raise Http404 from None
    if categories is None or code not in categories.tree.parents:
        raise Http404
    return categories, code
