"""Reading and changing the values of one column."""
