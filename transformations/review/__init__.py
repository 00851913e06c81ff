"""Rejected rows, tries of a fix, remembered fixes and explanations."""
