"""How often a link may be used. It is counted in the link's row, so the limit holds across processes and machines."""

from dataclasses import dataclass

from django.db.models import Case, F, Q, When
from django.db.models.functions import Greatest
from django.utils import timezone

from imports.deliveries.links.models import Link


@dataclass(frozen=True)
class Allowance:
    counter: str
    most: int
    seconds: int

    def wait_for(self, link: Link) -> int:
        """Counts one use and gives 0, or gives the seconds until the next is allowed."""
        now, period_field = timezone.now(), f"{self.counter}_period"
        period, passed = divmod(int(now.timestamp()), self.seconds)
        is_new = Q(**{f"{period_field}__lt": period})  # a machine whose clock lags counts towards the later period
        changes = {
            self.counter: Case(When(is_new, then=1), default=F(self.counter) + 1),
            period_field: Greatest(period_field, period),
        }
        with_room = Link.objects.filter(is_new | Q(**{f"{self.counter}__lt": self.most}), pk=link.pk)
        return 0 if with_room.update(last_used_at=now, **changes) else self.seconds - passed


REQUESTS = Allowance("requests", 300, 60)
TRANSFERS = Allowance("transfers", 60, 3600)  # what starts a job, or reads or writes a workbook
