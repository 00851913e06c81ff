"""A source's form, in which the schedule is chosen in plain words."""

from datetime import time
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from imports.deliveries.sources import schedules
from imports.remotes.forms import AddressForm

REPEATS = [(name, label) for name, (_cron, label, _words) in schedules.USUAL.items()]
NEEDED = {"at": "{hour}", "weekday": "{weekday}", "day": "{day}"}


class SourceForm(AddressForm):
    repeat = forms.ChoiceField(
        label=_("Fetch"), choices=[*REPEATS, (schedules.OTHER, _("By a cron expression"))], initial="daily"
    )
    weekday = forms.TypedChoiceField(label=_("Weekday"), choices=schedules.DAYS.items(), coerce=int, required=False)
    day = forms.IntegerField(label=_("Day of the month"), min_value=1, max_value=28, initial=1, required=False)
    at = forms.TimeField(
        label=_("Time"), initial=time(6), required=False, widget=forms.TimeInput({"type": "time"}, "%H:%M")
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["url"].help_text = _(
            "A file such as https://example.com/prices.csv, or a file or folder such as sftp://example.com/export/. "
            "ftps:// and ftp:// work too. With http:// and ftp://, files and passwords travel unencrypted."
        )
        self.fields["at"].help_text = _("In the time zone {zone}.").format(zone=timezone.get_current_timezone_name())
        if self.instance.pk:
            self.initial.update(schedules.as_choices(self.instance.schedule))
            if "supplier" in self.fields:
                self.fields["supplier"].disabled = True

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if (repeat := data.get("repeat")) in schedules.USUAL:
            for name, part in NEEDED.items():
                if part in schedules.USUAL[repeat][0] and data.get(name, 0) in (None, ""):
                    self.add_error(name, self.fields[name].error_messages["required"])
            is_whole = not self.errors.keys() & NEEDED.keys()
            parts = (data.get(name) for name in NEEDED)
            data["schedule"] = schedules.from_choices(repeat, *parts) if is_whole else ""
        elif repeat and data.get("schedule") == "":
            self.add_error("schedule", self.fields["schedule"].error_messages["required"])
        return data
