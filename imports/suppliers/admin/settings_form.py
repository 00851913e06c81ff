"""The form of a supplier's Settings page."""

import json
from typing import Any

from django import forms
from django.conf import settings
from django.db.models import Q
from django.utils.html import escape
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.accounts.models import User
from imports.configuration.steps import steps_of
from imports.files.models import InputFormat
from imports.projects.forms import GUARDS_HELP
from imports.projects.guard_fields import GuardsField
from imports.projects.models import Project
from imports.suppliers.models import Supplier
from transformations.suggest.layout import field_names


class OrderedChoices(forms.SelectMultiple):
    """A drop-down list for each place in the order, and an empty one."""

    template_name = "editor/ordered_formats.html"
    use_fieldset = True

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        return {"name": name, "chosen": [*map(str, value or []), ""], "choices": list(self.choices)}

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        return list(dict.fromkeys(filter(None, data.getlist(name))))


class SettingsForm(forms.ModelForm):
    input_formats = forms.MultipleChoiceField(
        label=gettext_lazy("Input formats"),
        required=False,
        widget=OrderedChoices,
        help_text=gettext_lazy("Only these are tried, in this order. With none, the organization's shared ones are."),
    )
    guards = GuardsField(label=gettext_lazy("Own guards"), required=False)
    forget = forms.MultipleChoiceField(
        label=gettext_lazy("Kept answers"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=gettext_lazy("Tick an answer to forget it. Other answers are options of the supplier's formats."),
    )

    class Meta:
        model = Supplier
        fields = ["name", "organization", "project", "email", "contact", "language", "owner", "mode"]
        fields += ["expected_every_days", "hold_percent", "guards", "gets_rejected_rows", "gets_reminders"]
        widgets = {"contact": forms.Textarea({"rows": 3, "cols": 50})}
        help_texts = {
            "owner": gettext_lazy("Who looks after this supplier in your organization, and gets the e-mails about it."),
            "expected_every_days": gettext_lazy("After so many days without a file, the supplier is overdue."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields: dict[str, Any] = self.fields
        if "organization" not in fields:  # someone who may only read gets no fields
            return
        supplier, owned = self.instance, {"organization": self.instance.organization_id}
        fields["organization"].widget = forms.HiddenInput()
        # The API takes any language's code, which the form then keeps.
        languages = {supplier.language: supplier.language} | dict(settings.LANGUAGES)
        fields["language"].widget = forms.Select(choices=sorted(languages.items()))
        fields["project"].queryset = Project.objects.filter(**owned)
        members = Q(memberships__organization=supplier.organization_id) | Q(pk=supplier.owner_id)
        fields["owner"].queryset = User.objects.filter(members).distinct().order_by("username")
        free = InputFormat.objects.filter(Q(supplier_links__supplier=None) | Q(supplier_links__supplier=supplier))
        self.formats = {str(each.pk): each for each in free.filter(**owned).defer("params")}
        fields["input_formats"].choices = [(pk, each.name) for pk, each in self.formats.items()]
        self.initial["input_formats"] = [str(each.pk) for each in supplier.formats]
        fields["guards"].widget.columns = field_names(steps_of(supplier.project))
        shared = ", ".join(guard["column"] for guard in supplier.project.guards)
        text = _("The project guards {fields}. A guard here takes the place of the project's on the same field.")
        fields["guards"].help_text = escape(f"{GUARDS_HELP} {text.format(fields=shared) if shared else ''}")
        fields["forget"].choices = [(json.dumps(answer), in_words(answer)) for answer in supplier.answers]
        if not supplier.answers:
            fields["forget"].help_text = _("None here. Answers about how to read a file are options of its format.")

    def clean(self) -> dict[str, Any]:
        super().clean()
        forgotten = self.cleaned_data.get("forget", [])
        self.instance.answers = [answer for answer in self.instance.answers if json.dumps(answer) not in forgotten]
        return self.cleaned_data

    def _save_m2m(self) -> None:
        self.instance.set_formats([self.formats[pk] for pk in self.cleaned_data["input_formats"]])


def in_words(answer: dict[str, Any]) -> str:
    option = answer["option"].replace("_", " ")
    return f"{answer['part']}: {option} “{answer['value']}”" if answer.get("part") else f"{option} “{answer['value']}”"
