"""Who may still try a password. django-axes counts the failures, and locks a username at one address.

An address that fails under many names is locked too. Colleagues may share that address, so a browser in which the
user has signed in before is counted apart, and a password that has just been set is let through.
"""

from collections.abc import Callable
from typing import Any

from axes.attempts import get_cool_off_threshold
from axes.handlers.database import AxesDatabaseHandler
from axes.helpers import get_client_username
from axes.models import AccessAttempt
from django.conf import settings
from django.db.models import QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare, salted_hmac

from imports.accounts.models import User

FAILURES_OF_AN_ADDRESS = 20
COOKIE_SECONDS = 365 * 24 * 3600


class Lockouts(AxesDatabaseHandler):
    def is_locked(self, request: Any, credentials: Any = None) -> bool:
        user = User.objects.filter(username=get_client_username(request, credentials)).first()
        if user and constant_time_compare(request.COOKIES.get(_cookie_name(user), ""), _mark(user)):
            request.is_known_browser = True
            request.axes_user_agent = _mark(user)  # its failures are stored under this, which nobody else can send
            return super().is_locked(request, credentials)
        since = get_cool_off_threshold(request)
        has_new_password = user and user.password_set_at and user.password_set_at >= since
        recent = AccessAttempt.objects.filter(ip_address=request.axes_ip_address, attempt_time__gte=since)
        failures = recent.aggregate(all=Sum("failures_since_start", default=0))["all"]
        return (failures >= FAILURES_OF_AN_ADDRESS and not has_new_password) or super().is_locked(request, credentials)

    def filter_user_attempts(self, request: Any, credentials: Any = None) -> list[QuerySet[Any]]:
        if getattr(request, "is_known_browser", False):
            return [AccessAttempt.objects.filter(user_agent=request.axes_user_agent)]
        return super().filter_user_attempts(request, credentials)

    def user_logged_in(self, sender: Any, request: Any, user: User, **kwargs: Any) -> None:
        super().user_logged_in(sender, request, user, **kwargs)
        request.has_just_signed_in = user


def remember_browser(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if user := getattr(request, "has_just_signed_in", None):
            privacy: dict[str, Any] = {"secure": settings.SESSION_COOKIE_SECURE, "httponly": True, "samesite": "Lax"}
            response.set_cookie(_cookie_name(user), _mark(user), COOKIE_SECONDS, path=request.path, **privacy)
        return response

    return middleware


def _cookie_name(user: User) -> str:
    return f"known_browser_{user.pk}"


def _mark(user: User) -> str:
    """It opens nothing by itself, and a new password voids it."""
    return salted_hmac("known browser", f"{user.pk} {user.password}", algorithm="sha256").hexdigest()
