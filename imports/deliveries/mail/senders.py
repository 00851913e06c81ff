"""Reads the mail server's own verdict on whether a sender is genuine (Authentication-Results, RFC 8601)."""

import re

TOKENS = re.compile(r'\\.|[()"]|[^\\()"]+', re.DOTALL)
SIGNED_DOMAINS = {"dmarc": ["header.from"], "dkim": ["header.d", "header.i"], "spf": ["smtp.mailfrom"]}


def checker_of(results: str) -> str:
    """The name of the server that wrote the header."""
    name = "".join(_bare(results).partition(";")[0].split()[:1])
    return "" if "=" in name else name[:255]


def confirms(results: str, sender: str) -> bool:
    """Whether a check has passed for the sender's own domain. One for any other domain is no more than anyone has."""
    domain, passed = sender.rpartition("@")[2], False
    for clause in _bare(results).split(";")[1:]:
        (method, verdict), *rest = [word.partition("=")[::2] for word in clause.split()] or [("", "")]
        if (method, verdict) == ("dmarc", "fail"):
            return False
        checked = [value.rpartition("@")[2] for name, value in rest if name in SIGNED_DOMAINS.get(method, [])]
        passed |= verdict == "pass" and bool(domain) and checked[:1] == [domain]
    return passed


def _bare(results: str) -> str:
    """Without comments and quoted text, in which the server repeats whatever the sender chose to say."""
    kept, depth, is_quoted = [], 0, False
    for token in TOKENS.findall(results.lower()):
        if token == '"' and not depth:
            is_quoted = not is_quoted
        elif token in "()" and not is_quoted:
            depth = max(depth + (1 if token == "(" else -1), 0)
        elif not depth and not is_quoted:
            kept.append(token)
    return "".join(kept)
