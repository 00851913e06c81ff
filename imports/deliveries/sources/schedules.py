"""A source's schedule is a cron expression. The usual ones are chosen and shown in plain words."""

import re
from datetime import datetime, time
from typing import Any

from cronsim import CronSim, CronSimError
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _

# Each with its expression, its name in the form, and its wording.
USUAL = {
    "quarter": ("*/15 * * * *", _("Every 15 minutes"), _("Every 15 minutes")),
    "hourly": ("0 * * * *", _("Every hour"), _("Every hour")),
    "daily": ("{minute} {hour} * * *", _("Every day"), _("Every day at {time}")),
    "workdays": ("{minute} {hour} * * 1-5", _("Monday to Friday"), _("Monday to Friday at {time}")),
    "weekly": ("{minute} {hour} * * {weekday}", _("Every week"), _("Every {weekday} at {time}")),
    "monthly": ("{minute} {hour} {day} * *", _("Every month"), _("On day {day} of every month at {time}")),
    "never": ("", _("Only with “Fetch now”"), _("Only with “Fetch now”")),
}
OTHER = "other"
DAYS = {(number + 1) % 7: name for number, name in WEEKDAYS.items()}  # cron's week starts on Sunday, with 0
PARTS = {"minute": "[0-5]?[0-9]", "hour": "[01]?[0-9]|2[0-3]", "weekday": "[0-6]", "day": "1?[0-9]|2[0-8]"}


def check_schedule(schedule: str) -> None:
    try:
        is_valid = len(schedule.split()) == 5 and next_time(schedule) is not None
    except (CronSimError, ValueError):
        is_valid = False
    if not is_valid:
        raise ValidationError(_("Enter minute, hour, day, month and weekday, such as “30 6 * * 1-5”."))


def next_time(schedule: str) -> datetime | None:
    """In the installation's time zone."""
    return next(CronSim(schedule, timezone.localtime()), None) if schedule else None


def from_choices(repeat: str, at: time | None, weekday: int | None, day: int | None) -> str:
    at = at or time.min
    return USUAL[repeat][0].format(minute=at.minute, hour=at.hour, weekday=weekday, day=day)


def as_choices(schedule: str) -> dict[str, Any]:
    groups = {name: f"(?P<{name}>{pattern})" for name, pattern in PARTS.items()}
    for repeat, (expression, *_words) in USUAL.items():
        if found := re.fullmatch(expression.replace("*", r"\*").format(**groups), schedule):
            parts: dict[str, Any] = {name: int(value) for name, value in found.groupdict().items()}
            if "hour" in parts:
                parts["at"] = time(parts.pop("hour"), parts.pop("minute"))
            return {"repeat": repeat, **parts}
    return {"repeat": OTHER}


def in_words(schedule: str) -> str:
    chosen = as_choices(schedule)
    if chosen["repeat"] == OTHER:
        return _("By the cron expression “{expression}”").format(expression=schedule)
    at, weekday = chosen.get("at", time.min), DAYS[chosen.get("weekday", 0)]
    return USUAL[chosen["repeat"]][2].format(time=f"{at:%H:%M}", weekday=weekday, day=chosen.get("day"))
