"""This app's kinds of job."""

from imports.jobs.requests import register
from imports.jobs.workbooks import LargeWorkbook, Workbook

register(Workbook)
register(LargeWorkbook)
