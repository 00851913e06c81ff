"""Wording about suppliers' deliveries and articles."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "stage.merging": _("Choosing columns, and merging with earlier deliveries"),
    "stage.key": _("Checking the key"),
    "guard.negative": _("Give the percentage without a sign."),
    "deletions": _("Rows ask for their articles to be removed."),
    "update_leaves_out": _("The update also has {names:list}, which the mapping does not take."),
    "mapping_changed": _(
        "The mapping has changed since the last whole delivery, so the articles have no value for {names:list}. "
        "Run that delivery again first."
    ),
}
