"""Tells other programs of events, with calls that are signed by the Standard Webhooks scheme."""
