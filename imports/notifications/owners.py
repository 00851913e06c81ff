"""Tells a supplier's owner what needs them, at once or in a daily digest."""

from collections.abc import Callable
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from imports.accounts.models import Notices, Organization, Role, User
from imports.notifications.models import Mail, Notice
from imports.notifications.writing import address_of, in_language, one_line, write
from imports.suppliers.models import Supplier

KEPT_FOR = timedelta(days=90)
MOST_IN_A_DIGEST = 200
Words = Callable[[], tuple[str, str]]  # a headline and its reason, in the language that is active


def tell(organization_id: int, supplier: Supplier | None, key: str, words: Words, path: str) -> None:
    for user in _responsible(organization_id, supplier):
        with in_language(user.language):
            headline, reason = words()
            text = "\n".join(filter(None, [one_line(headline), one_line(reason, 1000), address_of(path)]))
            if user.notices == Notices.AT_ONCE:
                write(organization_id, f"{key} {user.pk}", user.email, headline, text, _footer())
            elif user.notices == Notices.DAILY:
                fields = {"organization_id": organization_id, "user": user, "text": text}
                Notice.objects.get_or_create(fields, key=f"{key} {user.pk}")


def _responsible(organization_id: int, supplier: Supplier | None) -> list[User]:
    """Without an owner who can be reached, the admins are told, so that somebody hears of it."""
    members = User.objects.filter(is_active=True, memberships__organization=organization_id)
    owners = list(members.filter(pk=(supplier and supplier.owner_id) or 0))
    admins = User.objects.filter(
        is_active=True, memberships__organization=organization_id, memberships__role=Role.ADMIN
    )
    operators = User.objects.filter(is_active=True, is_superuser=True)  # the first login is no member
    candidates = [owners, list(admins) or list(operators)]
    reachable = ([user for user in users if user.email] for users in candidates)
    return next(filter(None, reachable), owners or candidates[1][:1])


def _footer() -> str:
    address = address_of(reverse("admin:my_settings"))
    return _("Choose when SDM writes to you: {address}").format(address=address)


def send_digests() -> None:
    """Of several schedulers, the one that locks the notices sends them."""
    since = _last_digest_time()
    due = Notice.objects.filter(is_sent=False, created_at__lt=since)
    for user_id, organization_id in due.values_list("user", "organization").distinct():
        with transaction.atomic():
            notices = list(due.filter(user=user_id, organization=organization_id).select_for_update().order_by("pk"))
            members = User.objects.filter(pk=user_id, is_active=True).exclude(notices=Notices.NEVER)
            if notices and (user := members.first()) and (user.is_superuser or organization_id in user.roles):
                _digest(user, notices[0].organization, notices)
            Notice.objects.filter(pk__in=[notice.pk for notice in notices]).update(is_sent=True)


def _last_digest_time() -> datetime:
    now = timezone.localtime()
    today = now.replace(hour=settings.SDM_DIGEST_HOUR, minute=0, second=0, microsecond=0)
    return today if today <= now else today - timedelta(days=1)


def _digest(user: User, organization: Organization, notices: list[Notice]) -> None:
    with in_language(user.language):
        count, texts = len(notices), [notice.text for notice in notices[:MOST_IN_A_DIGEST]]
        subject = ngettext("{name}: {count} notice from SDM", "{name}: {count} notices from SDM", count)
        more = _("The home page lists all that waits: {address}").format(address=address_of(reverse("admin:index")))
        key = f"digest {notices[0].pk}"
        write(organization.pk, key, user.email, subject.format(name=organization, count=count), *texts, more, _footer())


def delete_old_mails() -> None:
    for model in (Mail, Notice):
        model.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
