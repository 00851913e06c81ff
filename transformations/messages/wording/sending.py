"""Wording about destinations."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "push_sent": _("Sent {name:q}. Rows: {rows:,}."),
    "push_needless": _("Nothing in the file would be new, so none was sent."),
    "push_needless.nothing_live": _("Nothing has been published yet, so no file was sent."),
    "push_replaced": _("{name:q} is not tried again, since the next file holds all that it did."),
    "push_left_out": _("{user} left out the output of job {job}."),
    "push_not_written": _("The file could not be written. {reason}"),
    "push_not_written.cancelled": _("The writing of the file was cancelled."),
    "push_untyped": _("{question} Give the field a type in the steps, and deliver the file again."),
    "remote_status.bucket": _(
        "{host:q} refused the file with the status {status} ({reason}). Check the bucket, the region and the keys."
    ),
}
