"""Who is calling, and how often they may."""

from typing import Any

from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.throttling import SimpleRateThrottle

from imports.accounts.models import ApiToken, User
from imports.accounts.tokens import redeem


class HashedTokenAuthentication(TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        if (token := redeem(key)) is None:
            raise AuthenticationFailed("This token is unknown or revoked, or its user is no longer a member.")
        return token.user, token


class TokenThrottle(SimpleRateThrottle):
    """Counts in each web process's own memory, which is enough to stop a runaway loop."""

    scope = "token"

    def get_cache_key(self, request: Request, view: Any) -> str | None:
        return f"token-{request.auth.pk}" if request.auth else None
