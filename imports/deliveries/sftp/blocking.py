"""Runs work on the database and storage beside the event loop, which must keep serving other clients."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any, TypeVar

from django.db import Error as DatabaseError
from django.db import close_old_connections

Answer = TypeVar("Answer")

logger = logging.getLogger(__name__)


async def in_thread(work: Callable[..., Answer], *arguments: Any) -> Answer:
    """A fault of the database becomes an OSError, which asyncssh reports to the client as a failed request."""

    def run() -> Answer:
        try:
            close_old_connections()
            return work(*arguments)
        except DatabaseError as error:
            logger.warning("the database does not answer: %s", type(error).__name__)
            raise OSError("SDM cannot reach its database. Try again later.") from error

    return await asyncio.to_thread(run)
