"""Wording about proposed categories."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "step_type.classification": _("classification"),
    "needed_by.classification": _("The classification into {name:q}"),
    "classified_from_itself": _("Column {name:q} gets the category, so it cannot also be the text to go by."),
    "precision_range": _("Give a share from 0.5 to below 1, such as 0.95 for 95%."),
    "awaits_category": _(
        "Column {name:q} waits for a person to confirm the proposal {proposal} (confidence {percent}%, nearest known "
        "articles {nearest})."
    ),
    "awaits_category.unquoted": _(
        "Column {name:q} waits for a person to confirm the proposal {proposal} (confidence {percent}%)."
    ),
    "awaits_category.unlike": _("Column {name:q} waits for a person to pick a category: no known article is similar."),
    "awaits_category.no_text": _(
        "Column {name:q} waits for a person to pick a category: there is no text in {names:list}."
    ),
    "awaits_category.few_examples": _(
        "Column {name:q} waits for a person to pick a category. Proposals begin once {fewest} articles in at least "
        "two categories are known."
    ),
    "categories_placed": _(
        "Column {name:q} was filled unasked. Of {tested:,} held-out examples, this precision placed {placed}%, and "
        "{right}% of those were right."
    ),
    "categories_placed.none": _(
        "Column {name:q} is not filled unasked, because the {tested:,} held-out examples do not prove this precision."
    ),
    "categories_kept": _("Column {name:q} got the categories that these articles were given before."),
}
