"""kombu's SQLAlchemy transport, made to work in Celery's event loop as Redis does.

Without the event loop Celery takes a pool whose children share one lock: kill an idle child, and no job runs again.
That pool also forks while other threads write to SQLite, and stalls for two seconds at any prefetch limit.
"""

from contextlib import suppress
from queue import Empty
from typing import Any

from celery.signals import worker_process_init
from kombu.transport import sqlalchemy

POLL_SECONDS = 0.1


class Transport(sqlalchemy.Transport):
    implements = sqlalchemy.Transport.implements.extend(asynchronous=True)

    def register_with_event_loop(self, connection: Any, loop: Any) -> None:
        loop.call_repeatedly(POLL_SECONDS, self._fetch)

    def _fetch(self) -> None:
        for channel in self.channels:
            with suppress(Empty):  # also raised at the prefetch limit
                while True:
                    channel.drain_events()


@worker_process_init.connect
def _drop_inherited_connections(**signal: Any) -> None:
    """SQLite's locks do not cross a fork, so its connections must not either."""
    for engine, _ in sqlalchemy.Channel._engines.values():
        engine.dispose()
