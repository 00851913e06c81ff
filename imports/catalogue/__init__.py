"""A project's catalogue: the live articles of all its suppliers, to search, compare and export."""
