"""Invitations and forgotten passwords. Both lead to the page on which a user chooses their own."""

from datetime import timedelta
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.tokens import default_token_generator
from django.db.models import Q
from django.dispatch import receiver
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.html import format_html
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from imports.accounts.models import Membership, Organization, User, invited
from imports.notifications.models import Mail
from imports.notifications.writing import address_of, in_language, one_line, write

MOST_IN_AN_HOUR = 3


def password_path(user: User) -> str:
    """It works for three days, and until it has been used."""
    user_id = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("password_reset_confirm", args=[user_id, default_token_generator.make_token(user)])


@receiver(invited)
def invite(member: Membership, request: HttpRequest, **kwargs: Any) -> None:
    user = member.user
    is_new = not user.has_usable_password()
    with in_language(user.language or translation.get_language()):
        names = {"name": one_line(member.organization.name), "username": user.username}
        subject = _("{name} invites you to SDM").format(**names)
        text = _("{name} has given you access to Supplier Data Manager. Your username is {username}.").format(**names)
        sign_in = _("Sign in here: {address}").format(address=address_of(reverse("admin:login")))
        how = _("Choose your password on this page within three days:") if is_new else sign_in
        account = user if is_new else None
        mail = write(member.organization_id, f"invitation {uuid4()}", user.email, subject, text, how, account=account)
    if settings.SDM_HAS_MAIL_SERVER:
        messages.success(request, _("An invitation is on its way to {address}.").format(address=user.email))
    else:
        page = reverse("admin:notifications_mail_change", args=[mail.pk])
        told = (_("No mail server is set, so nothing was sent."), page, _("Open the invitation, and pass it on."))
        messages.warning(request, format_html('{} <a href="{}">{}</a>', *told))


def offer_new_password(name_or_address: str) -> None:
    named = Q(username__iexact=name_or_address) | Q(email__iexact=name_or_address)
    for user in User.objects.filter(named, is_active=True).exclude(email=""):
        own = Organization.objects.all() if user.is_superuser else Organization.objects.filter(pk__in=user.roles)
        recent = Mail.objects.filter(account=user, created_at__gt=timezone.now() - timedelta(hours=1))
        if (organization := own.filter(is_being_deleted=False).first()) and recent.count() < MOST_IN_AN_HOUR:
            with in_language(user.language or translation.get_language()):
                text = _("Someone has asked for a new password for the user {username}. If it was not you, do nothing.")
                how = _("Choose your password on this page within three days:")
                lines = (_("A new password for SDM"), text.format(username=user.username), how)
                write(organization.pk, f"password {uuid4()}", user.email, *lines, account=user)
