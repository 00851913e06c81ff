"""Sets up a list of options or a category tree from a file."""
