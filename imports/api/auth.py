"""Who is calling, and how often they may."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework.authentication import TokenAuthentication, get_authorization_header
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.throttling import SimpleRateThrottle

from imports.accounts.models import ApiToken, User
from imports.accounts.tokens import redeem


class HashedTokenAuthentication(TokenAuthentication):
    def authenticate(self, request: Request) -> tuple[User, ApiToken] | None:
        """The reference page sends a token just as it was pasted, and many clients know only "Bearer"."""
        match get_authorization_header(request).decode("latin-1").split():
            case []:
                raise AuthenticationFailed(_("Send your API token in the header Authorization: Token sdm_…"))
            case [secret]:
                return self.authenticate_credentials(secret)
            case [scheme, secret] if scheme.lower() in ("token", "bearer"):
                return self.authenticate_credentials(secret)
        raise AuthenticationFailed(_("Write the header as Authorization: Token sdm_…"))

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        if (token := redeem(key)) is None:
            raise AuthenticationFailed(_("This token is unknown or revoked, or its user is no longer a member."))
        return token.user, token


class TokenThrottle(SimpleRateThrottle):
    """Counts in each web process's own memory, which is enough to stop a runaway loop."""

    scope = "token"

    def get_cache_key(self, request: Request, view: Any) -> str | None:
        return f"token-{request.auth.pk}" if request.auth else None
