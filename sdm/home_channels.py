"""The home page's part about mail that waits, and about sources, mailboxes and destinations that are broken."""

from typing import Any

from imports.accounts.access import Visitor, scoped
from imports.deliveries.mail.models import IncomingMail, State
from imports.remotes.running import lacks_worker
from imports.remotes.work import kinds_of_work

SHOWN = 5


def channels(user: Visitor) -> dict[str, Any]:
    waiting = scoped(IncomingMail.objects.filter(state=State.WAITING), user).defer("text")
    broken = [scoped(kind._default_manager.exclude(broken_since=None), user) for kind in kinds_of_work()]
    return {
        "lacks_remote_worker": lacks_worker(),
        "waiting_mail": list(waiting.order_by("pk")[:SHOWN]),
        "waiting_mail_count": waiting.count(),
        "broken": [(row, row._meta.verbose_name) for rows in broken for row in rows.select_related()[: 4 * SHOWN]],
    }
