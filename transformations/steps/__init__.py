"""Steps: a table goes in, a table comes out."""
