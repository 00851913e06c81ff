"""The versions of a list: merging, comparing and searching them."""
