"""A job's questions: answering them, and keeping the answers as ordinary options."""
