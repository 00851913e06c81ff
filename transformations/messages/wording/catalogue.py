"""Wording about suppliers' deliveries and articles."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "supplier_deleted": _("The supplier no longer exists."),
    "base_version_deleted": _("The version of the articles to which this delivery was added is no longer kept."),
    "key_changed": _(
        "The project's key has changed since the live articles were delivered. Run the last whole delivery again first."
    ),
    "held.no_articles": _("It has no article that could be published."),
    "held.removes_many_articles": _(
        "It would remove {removed:,} of the supplier's {records:,} {records:article/articles}, "
        "which is more than {percent}%."
    ),
    "held.removes_unattributed": _(
        "It would remove {removed:,} of the supplier's {records:,} {records:article/articles}, "
        "perhaps only because of {rejected:,} rejected {rejected:row/rows} whose article cannot be told."
    ),
    "held.loses_fields": _("The articles have values in {names:list}, and this would leave none of them with one."),
    "corrected_too_late.articles": _(
        "The supplier's articles have changed since this delivery, so the corrections were not published."
    ),
    "approved_but_rejected": _("The approved changes were not published, since the steps reject some. {reason}"),
    "row_does_not_wait": _("No change from row {row} is waiting."),
    "row_in_several_sheets": _("Changes wait in rows of that number in several sheets. Name the sheet too."),
    "stage.merging": _("Taking the file's columns"),
    "stage.key": _("Checking the key"),
    "guard.negative": _("Give the percentage without a sign."),
    "guard_without_column": _("There is a guard on {names:list}, but the articles have no such field."),
    "deletions": _("Rows ask for their articles to be removed."),
    "deletions.later": _("Rows are left out, since a later delivery has removed their articles."),
    "needed_by.update": _("A column seems to have been renamed. The update"),
    "proposed.empty_synonym": _("A usual name for this, but empty in this file"),
    "key_not_mapped.update": _(
        "Articles are found by their key, and this update has no column for {names:list}. Ask for a file that has it."
    ),
    "not_unique.among_articles": _("Column {name:q}: {value} is not unique. Another live article has it."),
    "unknown_article": _("The supplier has no such article, and this kind of file has no price to add it with."),
    "update_leaves_out": _("The update also has {names:list}, which the mapping does not take."),
    "mapping_changed": _(
        "The mapping has changed since the last whole delivery, so the articles have no value for {names:list}. "
        "Run that delivery again first."
    ),
}
