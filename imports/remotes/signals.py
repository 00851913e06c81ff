"""Says that a RemoteWork has stopped working, or works again.

Each is sent once, as `remote=row`, in the transaction that records the change. A receiver only writes rows.
"""

from django.dispatch import Signal

remote_broken = Signal()
remote_mended = Signal()
