"""What deliveries add to the imports of lists and suppliers."""

from imports.deliveries.late_files import older_date
from imports.deliveries.sftp.half_files import cut_off
from imports.masterdata.list_imports import DOUBTS_ABOUT_FILES
from imports.suppliers.article_jobs import DOUBTS_ABOUT_DELIVERIES

DOUBTS_ABOUT_FILES.extend([cut_off, older_date])
DOUBTS_ABOUT_DELIVERIES.append(cut_off)
