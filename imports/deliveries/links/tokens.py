"""Makes, finds and revokes links."""

import secrets
from base64 import urlsafe_b64encode
from datetime import timedelta
from hashlib import sha256
from typing import Any

from django.conf import settings
from django.db.models import Q
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from imports.deliveries.links.models import Link
from imports.suppliers.models import Supplier

PREFIX = "sdml_"  # by which logs know what to hide
DAYS, MOST_DAYS = 90, 730
LISTED_AFTER_END = timedelta(days=90)


def issue(supplier: Supplier, *, days: int = DAYS, user: Any = None, seed: str | None = None) -> tuple[Link, str]:
    """The link and its path, which cannot be had again. The same secret `seed` gives the same link."""
    now = timezone.now()
    random = sha256(seed.encode()).digest() if seed else secrets.token_bytes(32)
    token = PREFIX + urlsafe_b64encode(random[:30]).decode()
    supplier.links.filter(Q(expires_at__lt=now - LISTED_AFTER_END) | Q(revoked_at__lt=now - LISTED_AFTER_END)).delete()
    fields = {"ending": token[-4:], "created_by": user, "expires_at": now + timedelta(days=days)}
    link, _ = supplier.links.get_or_create(digest=_digest(token), defaults=fields)
    return link, reverse("links:home", args=[token])


def address(request: HttpRequest, path: str) -> str:
    """Colleagues may reach SDM under a name that suppliers cannot."""
    public = settings.SDM_PUBLIC_URL
    return public + path if public else request.build_absolute_uri(path)


def find(token: str) -> Link | None:
    """It may have expired or been revoked."""
    links = Link.objects.filter(supplier__organization__is_being_deleted=False)
    return links.select_related("supplier__organization").filter(digest=_digest(token)).first()


def revoke(link: Link) -> None:
    Link.objects.filter(pk=link.pk, revoked_at=None).update(revoked_at=timezone.now())


def _digest(token: str) -> str:
    return sha256(token.encode()).hexdigest()
