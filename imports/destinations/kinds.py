"""This app's kind of job."""

from imports.destinations.writing import PushFile
from imports.jobs.requests import register

register(PushFile)
