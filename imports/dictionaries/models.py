"""The choices themselves are in masterdata, since every job that reads a list needs them."""

from django.utils.translation import gettext_lazy as _

from imports.masterdata.models import MasterDataList


class Dictionary(MasterDataList):
    """A list, seen as the values that fields may take. It gives these pages their place in the menu."""

    class Meta:
        proxy = True
        verbose_name = _("dictionary")
        verbose_name_plural = _("unknown values")
