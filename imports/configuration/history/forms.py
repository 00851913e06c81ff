"""The form that makes a new format, project or list from an exported file or from an existing one."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.configuration.editor.fields import JsonTextField
from imports.configuration.history.documents import Document

MAX_BYTES = 2_000_000


class CopyForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("File"), help_text=gettext_lazy("A .json file that was exported from SDM.")
    )
    name = forms.CharField(
        label=gettext_lazy("Name"),
        max_length=200,
        required=False,
        help_text=gettext_lazy("Leave it empty to keep the name in the file."),
    )

    def __init__(self, *args: Any, organization: forms.Field, original: Document | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        self.original = original
        self.fields["organization"] = organization
        if original:
            del self.fields["file"]
            name = _("{name} copy").format(name=original["name"])
            self.fields["name"] = forms.CharField(label=_("Name"), max_length=200, initial=name)

    def clean_file(self) -> Document:
        file = self.cleaned_data["file"]
        if file.size > MAX_BYTES:
            raise forms.ValidationError(_("This file has over 2 MB, which no exported configuration has."))
        try:
            document: Document = JsonTextField().clean(file.read().decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise forms.ValidationError(_("This is not a JSON file. Choose one that was exported from SDM.")) from None
        return document

    def document(self) -> Document:
        document, name = self.original or self.cleaned_data["file"], self.cleaned_data["name"]
        return {**document, "name": name} if name else document
