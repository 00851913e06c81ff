"""Reviewing and correcting rejected rows, and explaining output cells."""
