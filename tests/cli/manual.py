"""Reads the examples out of a page of the manual."""

import re


def tables(text):
    """Each as its rows, the header first."""
    return [
        [[cell.strip().strip("`").replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", row)[1:-1]] for row in rows]
        for header, _, *body in (found.splitlines() for found in re.findall(r"(?:^ *\|.*\n)+", text, re.MULTILINE))
        for rows in [[header, *body]]
    ]
