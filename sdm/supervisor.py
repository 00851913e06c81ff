"""Runs management commands as child processes, starts them again if they die, and stops them all together."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from multiprocessing.process import BaseProcess

from django.core.management import call_command
from django.db import connections

GRACE_SECONDS = 5
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

logger = logging.getLogger(__name__)


def fork(work: Callable[[], object]) -> BaseProcess:
    """Forking, rather than starting Python anew, loads Django and the engine once for all children."""
    connections.close_all()
    child = multiprocessing.get_context("fork").Process(target=_as_child, args=[work, os.getpid()])
    child.start()
    return child


def _as_child(work: Callable[[], object], parent_id: int) -> None:
    os.setpgid(0, 0)  # Ctrl-C reaches only the parent, and the parent can reach this child's own children
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    threading.Thread(target=_die_with, args=[parent_id], daemon=True).start()
    work()


def _die_with(parent_id: int) -> None:
    """A killed parent must leave nothing that holds the port or takes jobs."""
    while os.getppid() == parent_id:
        time.sleep(0.2)
    os.killpg(0, signal.SIGKILL)


def _kill_group(child: BaseProcess) -> None:
    if child.pid is not None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)


class Supervisor:
    def __init__(self, commands: Sequence[tuple[str, ...]]) -> None:
        self.commands = commands
        self.children: dict[tuple[str, ...], BaseProcess] = {}
        self.is_stopping = False

    def __enter__(self) -> "Supervisor":
        for number in STOP_SIGNALS:
            signal.signal(number, self._ask_to_stop)
        for command in self.commands:
            self._start(command)
        return self

    def __exit__(self, *error: object) -> None:
        for child in self.children.values():
            child.terminate()
        deadline = time.monotonic() + GRACE_SECONDS
        for child in self.children.values():
            child.join(max(deadline - time.monotonic(), 0))
            _kill_group(child)  # a job that is cut short here runs again after the next start

    def watch(self) -> None:
        """Returns on SIGINT or SIGTERM."""
        while not self.is_stopping:
            for command, child in self.children.items():
                if not child.is_alive():
                    logger.warning("%s ended with status %s; starting it again", " ".join(command), child.exitcode)
                    _kill_group(child)
                    self._start(command)
            time.sleep(0.5)

    def _start(self, command: tuple[str, ...]) -> None:
        self.children[command] = fork(partial(call_command, *command))

    def _ask_to_stop(self, *signal_and_frame: object) -> None:
        self.is_stopping = True
