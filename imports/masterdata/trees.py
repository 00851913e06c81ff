"""Reads a list as a category tree."""

from functools import lru_cache

from imports.masterdata.models import ListVersion, MasterDataList
from transformations.names import Names
from transformations.table.reference import Reference
from transformations.values.tree import CODE, CategoryTree


def is_tree(master_list: MasterDataList) -> bool:
    names = Names(master_list.columns if master_list.live and master_list.list_type == "custom" else ())
    return bool(names.find(CODE) and names.find("parent"))


def tree_in(version: ListVersion) -> CategoryTree:
    """Raises Refusal if it is none."""
    return _tree(version, version.folder)


@lru_cache(maxsize=8)
def _tree(version: ListVersion, folder: str) -> CategoryTree:
    """A version's folder is never used again, as its id may be."""
    with version.open("version") as file:
        reference = Reference.stored(file)
        for name in reference.names:  # so that the tree needs the file no longer
            reference.column(name)
        return CategoryTree(reference, version.master_list.name)
