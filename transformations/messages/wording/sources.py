"""Wording about scheduled sources."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "fetched": _("{file:q} was fetched."),
    "fetched.unchanged": _("{file:q} has the same content as before."),
    "fetched.nothing_new": _("There is nothing new."),
    "fetched.no_file": _("The folder has no file that fits."),
    "fetched.watching": _("{file:q} was found. SDM looks again in a moment, to be sure that it is whole."),
    "fetch_empty": _("{host:q} sent no file, or not a whole one."),
    "fetch_changing": _("The file was different at each look, so SDM cannot tell whether it is whole."),
    "fetch_half": _(
        "{file:q} was not delivered, because it seems to stop halfway. {sign} "
        "If it is whole, upload it once under this name, and SDM takes such files from then on."
    ),
    "fetch_refused": _("{file:q} was fetched, but could not be delivered. {reason}"),
    "fetch_archive": _(
        "The folder has {count:,} files that fit, and SDM would publish one after the other. "
        "Say in the source's settings from which day on it is to take files."
    ),
    "fetch_older": _(
        "{file:q} was left out: by its name it is older than {newer:q}, which is already delivered. "
        "If its values are meant to go live, upload it."
    ),
}
