"""Checks the picture links of a job after it has ended, so that no slow server delays it."""
