"""What SDM trusts a TLS proxy to tell it."""

from django.http import HttpRequest


def client_address(request: HttpRequest) -> str | None:
    """The last forwarded address is the one that the proxy itself saw; a client can make up those before it."""
    forwarded = request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()
    return forwarded or request.META.get("REMOTE_ADDR")
