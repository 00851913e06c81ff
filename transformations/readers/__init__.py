"""From a supplier's file to a table."""
