"""What a supplier gets to see: a template, and the rejected rows that are theirs to mend.

Nothing here passes on what a run has said. Each text is made anew, from a list of what is known to give nothing away.
"""
