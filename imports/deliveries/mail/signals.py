"""What the rest of SDM may want to hear of."""

from django.dispatch import Signal

# With `mail`, inside the transaction that records it. Not for a message that brings no file, such as SDM's own.
files_wait = Signal()
