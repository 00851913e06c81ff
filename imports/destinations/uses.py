"""How destinations rely on what they send."""

from django.utils.translation import gettext as _

from imports.configuration.uses import Use, use_of
from imports.files.models import OutputFormat
from imports.masterdata.models import MasterDataList
from imports.projects.models import Project


@use_of(OutputFormat)
def destinations_writing(output: OutputFormat) -> Use:
    return Use(_("It cannot be deleted while these destinations send it:"), output.destinations.all())


@use_of(Project)
@use_of(MasterDataList)
def destinations_of(sent: Project | MasterDataList) -> Use:
    return Use(_("These destinations are deleted with it:"), sent.destinations.all())
