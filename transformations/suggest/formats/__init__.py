"""The File Format wizard's engine: shows a file, proposes how to read it, and turns choices into an input format."""
