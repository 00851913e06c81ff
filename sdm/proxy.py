"""What SDM trusts a TLS proxy to tell it."""

import re
from ipaddress import IPv6Network, ip_address

from django.http import HttpRequest


def client_address(request: HttpRequest) -> str | None:
    """The last forwarded address is the one that the proxy itself saw; a client can make up those before it."""
    forwarded = request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()
    try:
        address = ip_address(re.sub(r"^(?:\[(.*)\]|([0-9.]+))(?::[0-9]+)?$", r"\1\2", forwarded))  # without any port
    except ValueError:
        return request.META.get("REMOTE_ADDR")
    if address.version == 4:
        return str(address)
    # One IPv6 subscriber has a whole /64, and could take a new address for each guess.
    return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False).network_address)
