"""Which held changes a page shows. The address holds it, so that a decision is about the same ones."""

from django import forms
from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext_lazy as _

from transformations.catalogue.spread import OTHER
from transformations.catalogue.waiting import Filter


class HeldFilter(forms.Form):
    q = forms.CharField(label=_("Search"), required=False, max_length=200, widget=forms.SearchInput)
    field = forms.CharField(label=_("Field"), required=False, strip=False, widget=forms.Select)
    lowest = forms.FloatField(label=_("Change in percent from"), required=False)
    highest = forms.FloatField(label=_("up to"), required=False)
    bar = forms.IntegerField(required=False, min_value=0, max_value=OTHER, widget=forms.HiddenInput)
    declined = forms.BooleanField(required=False, widget=forms.HiddenInput)

    def wanted(self) -> Filter | None:
        """None if the address makes no sense. That finds nothing, rather than more than was meant."""
        if not self.is_valid():
            return None
        data = self.cleaned_data
        return Filter(data["field"], data["lowest"], data["highest"], data["bar"], data["q"])

    @property
    def is_declined(self) -> bool:
        self.is_valid()
        return bool(self.cleaned_data["declined"])

    def offer_fields(self, counts: list[tuple[str, int]]) -> None:
        choices = {"": _("Any")} | {name: f"{name} ({intcomma(count)})" for name, count in counts}
        chosen = self.data.get("field", "")
        self.fields["field"].widget.choices = [*(choices if chosen in choices else choices | {chosen: chosen}).items()]
