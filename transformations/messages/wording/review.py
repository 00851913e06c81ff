"""Wording about corrections and explanations."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "cannot_remember.empty": _("The supplier's cell is empty. Give the field a default in the steps instead."),
    "cannot_remember.too_long": _("The supplier's value has more than {limit:,} characters."),
    "cannot_remember.still_wrong": _("The new value is rejected too."),
    "cannot_remember.not_the_value": _(
        "The value is only wrong beside other cells or rows. Replacing it everywhere would change good rows."
    ),
    "cannot_remember.steps_changed": _("The steps have changed since this job ran. Run the job again first."),
    "cannot_remember.no_place": _(
        "No mapping or normalization step lists this field, or the supplier's value is changed or used before "
        "its field's own transformations run, so the next delivery would not get the same result."
    ),
    "newly_rejected": _("The latest corrections reject rows that were not rejected before."),
}
