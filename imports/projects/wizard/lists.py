"""The wizard for a list: what it previews becomes the `input_format` of that list's configuration."""

from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.shortcuts import get_object_or_404

from imports.accounts.access import Ability, may, scoped
from imports.jobs.models import Job
from imports.masterdata.models import MasterDataList
from imports.projects.wizard.forms import PreviewedForm
from imports.projects.wizard.proposals import previewed_format


def list_to_set_up(user: Any, list_id: int) -> MasterDataList:
    master_list: MasterDataList = get_object_or_404(scoped(MasterDataList.objects.all(), user), pk=list_id)
    if not may(user, Ability.CONFIGURE, master_list.organization_id):
        raise PermissionDenied
    return master_list


class ListFinishForm(PreviewedForm):
    def finish(self, start: Job, list_id: int) -> bool:
        """Whether it was saved. The rest of the configuration stays as it is now."""
        if not self.is_valid():
            return False
        try:
            with transaction.atomic():
                master_list = MasterDataList.objects.select_for_update().get(pk=list_id)
                config = {key: value for key, value in master_list.config.items() if key != "file_reader_kwargs"}
                master_list.config = config | {
                    "input_format": previewed_format(start, self.cleaned_data["proposal"])["params"]
                }
                master_list.full_clean()
                master_list.save()
        except forms.ValidationError as error:
            self.add_error(None, error.messages)
        return not self.errors
