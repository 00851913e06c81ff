"""What this app does when a job changes."""

from imports.jobs import queueing
from imports.jobs.events import subscribe
from imports.jobs.models import Event


@subscribe("wake_waiting_jobs", when=lambda event: event.is_ending and queueing.waiting().exists())
def wake_waiting_jobs(event: Event) -> None:
    queueing.wake_waiting()
