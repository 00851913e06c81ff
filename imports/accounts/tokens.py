"""Issues API tokens, and finds the user behind one."""

import secrets
from datetime import timedelta
from hashlib import sha256

from django.utils import timezone

from imports.accounts.access import confine
from imports.accounts.models import ApiToken

NOTE_USE_EVERY = timedelta(minutes=5)  # so that polling a job does not write to the database


def issue(token: ApiToken, seed: str | None = None) -> str:
    """Saves a new token and returns its secret, which cannot be had again without the seed."""
    secret = _secret(seed or secrets.token_hex(24))
    token.prefix, token.digest = secret[:10], _digest(secret)
    token.save()
    return secret


def issued_from(seed: str) -> tuple[ApiToken | None, str]:
    return ApiToken.objects.filter(digest=_digest(_secret(seed))).first(), _secret(seed)


def redeem(secret: str) -> ApiToken | None:
    """The token, whose `user` reaches the token's organization alone. None if it is unknown or no longer valid."""
    token = ApiToken.objects.select_related("user", "organization").filter(digest=_digest(secret)).first()
    if token is None or token.revoked_at or not confine(token.user, token.organization_id):
        return None
    now = timezone.now()
    if token.last_used_at is None or now - token.last_used_at > NOTE_USE_EVERY:
        ApiToken.objects.filter(pk=token.pk).update(last_used_at=now)
    return token


def _secret(seed: str) -> str:
    return f"sdm_{seed[:48]}"


def _digest(secret: str) -> str:
    """Unlike a password, 192 random bits need neither a salt nor a slow hash."""
    return sha256(secret.encode()).hexdigest()
