"""Unknown values and the choices for them, category trees, and completeness."""
