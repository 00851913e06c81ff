"""Asks servers for links: a few servers at once, and each one for one link at a time, with pauses."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from django.conf import settings
from django.db.models import Min
from django.utils import timezone

from imports.picture_links.models import Link
from imports.remotes import http
from imports.remotes.addresses import Address
from imports.remotes.errors import RemoteError
from transformations.messages.message import Message

HOSTS_AT_ONCE = 8
LINKS_IN_A_ROUND = 50  # of one host
SECONDS_FOR_A_LINK = 15
SILENCES = 3  # in a row, after which a host counts as unreachable
BUSY = (429, 503)
PAUSE_WHEN_BUSY = timedelta(hours=1)


class Busy(Exception):
    """The server asks to be left alone."""


def check_some(organization_id: int) -> None:
    due = Link.objects.filter(organization=organization_id, check_at__lte=timezone.now())
    hosts = due.values("host").annotate(first=Min("check_at")).order_by("first")[:HOSTS_AT_ONCE]
    rounds = [list(due.filter(host=each["host"]).order_by("pk")[:LINKS_IN_A_ROUND]) for each in hosts]
    with ThreadPoolExecutor(HOSTS_AT_ONCE) as threads:
        for links, found in zip(rounds, threads.map(lambda links: list(_problems(links)), rounds), strict=True):
            answered, rest = {"check_at": None, "checked_at": timezone.now()}, due.filter(host=links[0].host)
            for link, (problem, _) in zip(links, found, strict=False):
                rest.filter(pk=link.pk).update(problem=problem, **answered)
            if _is_unreachable(found):
                rest.update(problem=found[-1][0], **answered)
            else:  # to the end of the line, so that a host with many links holds up no other
                rest.update(check_at=timezone.now() + (PAUSE_WHEN_BUSY if len(found) < len(links) else timedelta()))


def _is_unreachable(found: list[tuple[str, bool]]) -> bool:
    return len(found) >= SILENCES and not any(has_answered for _, has_answered in found[-SILENCES:])


def _problems(links: list[Link]) -> Iterator[tuple[str, bool]]:
    """For each link what is wrong, if anything, and whether that says nothing against the host. It may stop early."""
    found: list[tuple[str, bool]] = []
    for link in links:
        try:
            found.append((_problem(link.url), True))
        except RemoteError as error:
            is_about_host = error.message.params.get("host") == link.host and error.message.code != "remote_redirect"
            found.append((error.message, not is_about_host))
        except Busy:
            return
        yield found[-1]
        time.sleep(1 / settings.SDM_LINK_CHECKS_PER_SECOND)
        if _is_unreachable(found):
            return


def _problem(url: str) -> str:
    """Many servers answer HEAD wrongly, so it is a GET whose body is not read."""
    with http.request("GET", Address(url), seconds=SECONDS_FOR_A_LINK, redirects=5) as answer:
        if answer.status in BUSY:
            raise Busy
        if not 200 <= answer.status < 300:
            return Message("broken_link", status=answer.status)
        return Message("broken_link.page") if answer.headers.get("Content-Type", "").startswith("text/html") else ""
