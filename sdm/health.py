"""What load balancers and monitors ask. These addresses need no sign-in, so they name no detail of a fault."""

from collections.abc import Callable
from uuid import uuid4

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import Error as DatabaseError
from django.db import connection
from django.http import HttpRequest, JsonResponse

from imports.jobs import waking
from imports.jobs.worker.presence import living_queues
from imports.remotes import running


def _database() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return True


def _storage() -> bool:
    default_storage.delete(default_storage.save(f"ready-{uuid4().hex}", ContentFile(b"ready")))
    return True


def _passes(check: Callable[[], bool]) -> bool:
    try:
        return check()
    except (DatabaseError, OSError):
        return False


CHECKS: dict[str, Callable[[], bool]] = {
    "database": _database,
    "broker": lambda: waking.backlog(waking.MAIN_QUEUE) is not None,
    "storage": _storage,
    "worker": lambda: waking.MAIN_QUEUE in living_queues(),
    "quick_worker": lambda: waking.QUICK_QUEUE in living_queues(),
    "remote_worker": lambda: not running.lacks_worker(),
}


def health(request: HttpRequest) -> JsonResponse:
    if _passes(_database):
        return JsonResponse({"status": "ok"})
    return JsonResponse({"status": "the database does not answer"}, status=503)


def readiness(request: HttpRequest) -> JsonResponse:
    checks = {name: _passes(check) for name, check in CHECKS.items()}
    if all(checks.values()):
        return JsonResponse({"status": "ok", "checks": checks})
    return JsonResponse({"status": "not ready", "checks": checks}, status=503)
