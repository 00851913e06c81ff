"""ZIP and gzip archives, which only wrap the files that are read."""
