"""How SFTP relies on a list."""

from django.utils.translation import gettext as _

from imports.configuration.uses import Use, use_of
from imports.masterdata.models import MasterDataList


@use_of(MasterDataList)
def files_feeding(master_list: MasterDataList) -> Use:
    from imports.deliveries.sftp.matching import patterns_of  # not needed for Django to start

    return Use(_("Files that arrive by SFTP under these names will no longer be imported:"), patterns_of(master_list))
