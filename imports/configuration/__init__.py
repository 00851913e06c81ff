"""What formats, projects and lists share: checked options, their editor and their history."""
