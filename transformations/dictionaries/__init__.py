"""Lists of options and category trees: making them from a file, suggesting options, and counting articles."""
