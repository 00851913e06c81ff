"""The headings and words of a delivery's report, as a workbook."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "report.article": _("Article"),
    "report.title": _("Title"),
    "report.change": _("Change"),
    "report.field": _("Field"),
    "report.old": _("Old"),
    "report.new": _("New"),
    "report.percent": _("Percent"),
    "report.guards": _("Guards"),
    "report.added": _("Added"),
    "report.removed": _("Removed"),
    "report.changed": _("Changed"),
    "report.dearer": _("Dearer"),
    "report.cheaper": _("Cheaper"),
    "report.passed": _("Passed"),
    "report.held": _("Held"),
}
