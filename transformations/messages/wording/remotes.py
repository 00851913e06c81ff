"""Wording about other people's servers."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "remote_refused": _(
        "{host:q} is an address inside a private network, and SDM connects to none. "
        "Whoever runs SDM can allow it in SDM_ALLOWED_PRIVATE_HOSTS."
    ),
    "remote_address": _("The address, or one that it leads to, is no valid web address."),
    "remote_unreachable": _("{host:q} does not take connections on port {port}."),
    "remote_unreachable.name": _("No server with the name {host:q} was found. Check the address."),
    "remote_timeout": _("{host:q} took longer than the time limit allows."),
    "remote_timeout.silent": _("{host:q} stopped answering."),
    "remote_cut_off": _("The connection to {host:q} broke off before the end."),
    "remote_tls": _("No encrypted connection to {host:q} could be made. Check the start of the address, and the port."),
    "remote_tls.certificate": _("The certificate of {host:q} cannot be trusted ({reason})."),
    "remote_protocol": _("{host:q} did not answer as an {protocol} server should. Check the address and the port."),
    "remote_login": _("{host:q} did not accept the credentials. Enter them again."),
    "remote_login.http": _("{host:q} refused access (status {status}). Check the address and the credentials."),
    "remote_status": _("{host:q} answered with the status {status}."),
    "remote_status.missing": _("{host:q} has nothing at this address (status {status})."),
    "remote_redirect": _("{host:q} leads from one address to the next without end."),
    "remote_redirect.unencrypted": _("{host:q} leads on to an address without encryption, which SDM does not follow."),
    "remote_too_large": _("The file is larger than the limit of {megabytes:g} MB."),
    "remote_too_large.folder": _("The folder has more than {most:,} files. Move the old ones away."),
    "remote_file": _("{host:q} refused access to {path:q}."),
    "remote_file.missing": _("{host:q} has no file or folder {path:q}."),
    "remote_file.unknown": _("{host:q} has no file or folder {path:q}, or refused access to it."),
    "remote_host_key": _(
        "{host:q} has another host key than the pinned one, so SDM sent it nothing. "
        "If its owner confirms the fingerprint {fingerprint}, enter that as the host key."
    ),
    "remote_credentials_lost": _(
        "The stored credentials cannot be read, because SDM's secret key has changed. "
        "Enter them again, or have the earlier key put back."
    ),
    "remote_internal": _("Something went wrong in SDM itself. It will try again, and its log has the details."),
}
