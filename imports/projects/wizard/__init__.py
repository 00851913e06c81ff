"""The File Format wizard: its jobs, forms and pages. The proposals come from transformations.suggest.formats."""
