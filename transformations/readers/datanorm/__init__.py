"""DATANORM 4 and 5, as one file or as a set of them."""
