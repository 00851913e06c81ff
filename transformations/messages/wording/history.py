"""Wording of the ways in which a configuration was changed, as its history tells them."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "way.wizard": _("File Format wizard"),
    "way.ready_made": _("Ready-made format"),
    "way.restored": _("Restored the version of {time}"),
    "way.restored_step": _("Restored step {step} of the version of {time}"),
    "way.duplicated": _("Made as a duplicate"),
    "way.imported": _("Imported from JSON"),
    "way.moved_first": _("Moved to the top in the order of formats"),
    "way.moved_up": _("Moved up in the order of formats"),
    "way.moved_down": _("Moved down in the order of formats"),
    "way.remembered": _("Remember this fix"),
    "way.answered": _("Answer to a question"),
    "way.set_up": _("Set-up of a supplier"),
    "way.from_project": _("Made from a project"),
    "way.example": _("Example"),
}
