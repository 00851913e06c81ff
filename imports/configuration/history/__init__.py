"""The history of formats, projects and lists, and their way in and out as JSON."""
