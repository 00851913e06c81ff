"""Proposed categories: what the step learns from and remembers, and the page on which people confirm."""
