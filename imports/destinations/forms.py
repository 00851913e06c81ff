"""A destination's settings."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from imports.destinations.outputs import PLAIN_FILES, by_name, name_of_output, set_output
from imports.files.models import OutputFormat
from imports.remotes.forms import AddressForm

HELP = {
    "url": _(
        "A folder, such as sftp://erp.example.com/import or s3://bucket/folder, "
        "or a web address that takes the file as a POST, such as https://shop.example.com/import."
    ),
    "username": _("For S3, the access key."),
    "password": _("For S3, the secret key."),
    "master_list": _("Choose either a project or a list."),
    "content": _("The first file of changes holds everything. Its column “mode” says new, update or delete."),
    "file_name": _(
        "It may hold {number}, {date} and {time}. If you leave it empty, the file is named after its format."
    ),
    "endpoint": _("Leave it empty for Amazon. For another provider, enter an address such as https://s3.example.com."),
    "region": _("Such as eu-central-1. If you leave it empty, it is us-east-1."),
    "pause_minutes": _("The least time. If you leave it empty, it is 5 minutes for whole files and none for changes."),
    "is_paused": _("While it is paused, changes are collected. They are sent when the pause ends."),
}


class DestinationForm(AddressForm):
    output = forms.ChoiceField(label=_("File"), help_text=_("Define other files under Files > Output formats."))

    class Media:
        js = [forms.widgets.Script("destinations/schemes.js", type="module")]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields: Any = self.fields
        for name in HELP.keys() & fields.keys():
            fields[name].help_text = HELP[name]
        if self.instance.pk:
            self.initial["output"] = name_of_output(self.instance)
            for name in ("project", "master_list", "content"):
                fields[name].disabled = True
        reached = [self.instance.organization_id] if self.instance.pk else fields["organization"].queryset
        own = by_name(OutputFormat.objects.filter(organization__in=reached))
        fields["output"].choices = [*PLAIN_FILES.items(), *zip(own, own, strict=True)]

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if "organization" in data and "output" in data:
            self.instance.organization = data["organization"]
            if not set_output(self.instance, data["output"]):
                self.add_error("output", _("This output format belongs to another organization."))
        return data
