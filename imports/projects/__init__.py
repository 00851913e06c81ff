"""Projects: their steps, their runs, dry runs and the File Format wizard."""
