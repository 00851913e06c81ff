"""BMEcat 1.2, 2005 and 2005.1, read by what their elements mean."""
