"""Starting a project from the ready-made article layout, or from a sample of the organization's own export."""
