"""An address as a user may see it."""

from django import template

from imports.remotes.addresses import RemoteAddress

register = template.Library()
register.filter("url_for", RemoteAddress.url_for)
