"""The editor for JSON configuration: a form made from the options' declarations, beside the raw JSON."""
