"""What deliveries add to a list's imports."""

from imports.deliveries.late_files import older_date
from imports.deliveries.sftp.half_files import cut_off
from imports.masterdata.list_imports import DOUBTS_ABOUT_FILES

DOUBTS_ABOUT_FILES.extend([cut_off, older_date])
