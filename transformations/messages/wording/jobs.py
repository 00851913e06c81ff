"""Wording about how a job or a delivery ended."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "progress.starting": _("Starting"),
    "progress.queued": _("Waiting for a worker, number {place:,} in the queue"),
    "progress.writing_workbook": _("Writing the workbook"),
    "progress.sampling": _("Looking at the file"),
    "progress.proposing": _("Working out how to read the file"),
    "progress.comparing": _("Comparing with the live list"),
    "invalid_configuration": _("The saved configuration is not valid. Correct it, then run the job again.\n{problems}"),
    "out_of_memory": _("The worker ran out of memory. Split the file, or ask for a larger worker."),
    "memory_limit": _("The job was stopped at the memory limit of {limit}. Split the file, or ask for a higher limit."),
    "time_limit": _(
        "The job was stopped at the time limit of {seconds:,} seconds. Split the file, or ask for a higher limit."
    ),
    "worker_lost": _(
        "The worker stopped {attempts} times while it ran this job. The usual cause is too little memory for the file."
    ),
    "system_fault": _(
        "SDM could not finish the job ({fault}). Run the job again. "
        "If it fails again, give its number to your administrator."
    ),
    "workbook_not_written": _("The workbook could not be written, so take it as CSV instead. {reason}"),
    "list_deleted": _("The list no longer exists."),
    "superseded": _(
        "A newer delivery was published first, so this one was not. Run it again to import it all the same."
    ),
    "held.no_records": _("The delivery has no records."),
    "held.removes_many": _(
        "It would remove {removed:,} of the list's {records:,} {records:record/records}, which is more than {percent}%."
    ),
    "held.removes_rejected": _(
        "It would remove {removed:,} of the list's {records:,} {records:record/records}, "
        "perhaps only because of its {rejected:,} rejected {rejected:row/rows}."
    ),
    "delivery_unchanged": _("The last import had the same content, and the configuration has not changed since."),
    "delivery_incomplete": _("No file in /export matches {patterns:list}."),
    "no_name_pattern": _("The list's configuration has no file name pattern."),
    "upload_broken.disconnected": _("The connection ended before the upload had finished."),
    "upload_broken.stopped": _("The sender stopped the upload before it had finished."),
    "upload_broken.not_resumable": _(
        "The upload was resumed after the point up to which it had arrived. Send the whole file again."
    ),
    "upload_broken.not_stored": _("SDM could not store the file. Send it again."),
    "too_many_fields": _("The request has too many fields or files."),
    "given_twice": _("This is given more than once. Keep one."),
    "unknown_step_type": _("{name:q} is not a type of step. {suggestion}"),
    "upload_broken.too_large": _("The file is larger than the limit of {limit}."),
}
