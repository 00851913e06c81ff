"""This app's kinds of job."""

from imports.dictionaries.set_up.proposals import ListProposal
from imports.jobs.requests import register

register(ListProposal)
