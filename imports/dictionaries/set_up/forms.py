"""The form that takes the file, and the one that says what its columns are for."""

from pathlib import PurePath
from typing import Any

from django import forms
from django.core.files.base import ContentFile
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.dictionaries.set_up.proposals import EVERY_ROW, ListProposal, rows_of
from imports.files.forms import file_field
from imports.jobs.intake import submit
from imports.jobs.models import Job
from imports.masterdata.list_imports import LIST_DELETED, ListImport
from imports.masterdata.models import MasterDataList
from imports.projects.layouts.forms import InOrganization
from transformations import Refusal
from transformations.dictionaries import tidying
from transformations.dictionaries.roles import Role
from transformations.messages.message import Message

HOLDS = {
    "options": gettext_lazy("Options, such as colours or materials"),
    "tree": gettext_lazy("A category tree"),
}
UNUSED = {Role.UNUSED: gettext_lazy("Not needed")}
ROLES = {
    "options": {Role.VALUE: gettext_lazy("The value in your catalogue"), Role.SYNONYMS: gettext_lazy("Other names")},
    "tree": {
        Role.CODE: gettext_lazy("The category's code"),
        Role.PARENT: gettext_lazy("Its parent's code"),
        Role.LABEL: gettext_lazy("Its name"),
        Role.LEVEL: gettext_lazy("Its path, or one level of it"),
        Role.REQUIRED: gettext_lazy("The attributes that it requires"),
    },
}
CONFIG = {"file_reader_kwargs": EVERY_ROW}
NAME_TAKEN = gettext_lazy("Another list has this name.")


def what_it_holds(master_list: MasterDataList) -> str | None:
    """None unless it is as these forms make it, so that a tidied file can take the place of its records."""
    shapes = {tidying.OPTION_COLUMNS: "options", tidying.TREE_COLUMNS: "tree"}
    is_plain = master_list.list_type == "custom" and master_list.config.keys() <= CONFIG.keys()
    return shapes.get(tuple(master_list.columns)) if is_plain else None


class StartForm(InOrganization):
    name = forms.CharField(label=gettext_lazy("Name of the list"), max_length=200)
    holds = forms.ChoiceField(label=gettext_lazy("The file holds"), choices=HOLDS)

    def __init__(self, *args: Any, replaced: MasterDataList | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.replaced = replaced
        self.fields = {"file": file_field()} | ({} if replaced else self.fields)

    def submit(self) -> Job | None:
        if not self.is_valid():
            return None
        given = self.cleaned_data
        try:
            if old := self.replaced:
                asked = ListProposal.model_validate({"name": old.name, "holds": what_it_holds(old), "replaces": old.pk})
                return submit(asked, [given["file"]], old.organization, self.user)
            if MasterDataList.objects.filter(organization=self.organization, name=given["name"]).exists():
                raise forms.ValidationError(NAME_TAKEN)
            asked = ListProposal(name=given["name"], holds=given["holds"])
            return submit(asked, [given["file"]], self.organization, self.user)
        except forms.ValidationError as error:
            self.add_error(None, error.messages)
            return None


class RolesForm(forms.Form):
    has_no_header = forms.BooleanField(required=False, label=gettext_lazy("The first row is a record too"))

    def __init__(self, *args: Any, job: Job) -> None:
        self.job, self.asked, self.columns = job, job.request_as(ListProposal), job.report["columns"]
        proposed = {f"role-{n}": column["role"] for n, column in enumerate(self.columns)}
        super().__init__(*args or [proposed])
        self.header = tidying.TREE_COLUMNS if self.asked.holds == "tree" else tidying.OPTION_COLUMNS
        self.records: list[tidying.Row] = []
        for name, column in zip(proposed, self.columns, strict=True):
            widget = forms.Select({"aria-label": _("What {column} holds").format(column=column["name"])})
            self.fields[name] = forms.ChoiceField(choices=ROLES[self.asked.holds] | UNUSED, widget=widget)

    def rows(self) -> list[tuple[dict[str, Any], forms.BoundField]]:
        return [(column, self[f"role-{n}"]) for n, column in enumerate(self.columns)]

    def clean(self) -> None:
        if self.errors:
            return
        roles = [Role(self.cleaned_data[f"role-{n}"]) for n in range(len(self.columns))]
        first = [tuple(column["name"] for column in self.columns)] if self.cleaned_data["has_no_header"] else []
        tidy = tidying.tidy_tree if self.asked.holds == "tree" else tidying.tidy_options
        try:
            self.records = tidy(first + rows_of(self.job), roles)
        except Refusal as refusal:
            raise forms.ValidationError(refusal.message.translated(_)) from None
        if not self.records:
            raise forms.ValidationError(Message("list_set_up.empty").translated(_))

    def save(self, user: Any) -> Job | None:
        """The list's import. Its file is the tidied one, which is also how the list is exported."""
        if not self.is_valid():
            return None
        file = ContentFile(tidying.as_csv(self.header, self.records), f"{PurePath(self.job.name).stem}.csv")
        try:
            with transaction.atomic():
                return submit(ListImport(master_list=self._list().pk), [file], self.job.organization, user)
        except forms.ValidationError as error:
            self.add_error(None, error.messages)
            return None

    def _list(self) -> MasterDataList:
        lists = MasterDataList.objects.filter(organization=self.job.organization)
        if self.asked.replaces:
            if (found := lists.filter(pk=self.asked.replaces).first()) is None:
                raise forms.ValidationError(LIST_DELETED.translated(_))
            return found
        if lists.filter(name=self.asked.name).exists():
            raise forms.ValidationError(NAME_TAKEN)
        own = {"name": self.asked.name, "list_type": "custom", "key": [self.header[0]], "config": CONFIG}
        return lists.create(organization=self.job.organization, **own)
