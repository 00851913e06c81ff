"""What a run says: coded messages and their wording, errors, questions and the report."""
