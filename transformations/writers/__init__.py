"""Output files. Text stays text, and what a file cannot hold is an error, never a silent cut."""
