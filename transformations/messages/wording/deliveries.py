"""Wording about delivered files that wait for a person."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "held.cut_off": _(
        "The upload of {file:q} may have been cancelled halfway. {sign} "
        "If the whole file is sent again, it is imported in place of this one."
    ),
    "cut_off.block": _("It ends exactly after one of the blocks in which the sender's program writes."),
    "cut_off.prefix": _("It is the beginning of an earlier delivery, and stops in the middle of a line."),
    "cut_off.line_end": _("Its last line has no line end, unlike those of the earlier deliveries."),
    "cut_off.short_line": _("Its last line has no line end, and fewer columns than the lines before it."),
    "cut_off.size": _("Its last line has no line end, and it is much smaller than the earlier deliveries."),
    "held.older_date": _(
        "By the date in its name, {file:q} is older than {newer:q}, which the list already has. "
        "Importing it would put older values in place of newer ones."
    ),
}
