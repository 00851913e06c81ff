"""Made-up titles whose category shows in one of their words."""

import random

KINDS = {
    "cables": ["cable", "wire", "cord"],
    "lamps": ["lamp", "bulb", "spotlight"],
    "tools": ["hammer", "pliers", "wrench"],
}
BRANDS = ["Volta", "Acme", "Norda", "Brix", "Lumo", "Kestrel", "Orba"]
TRAITS = ["red", "blue", "heavy", "small", "outdoor", "flexible", "basic", "grey", "pro", "long", "twin"]


def titles(count, seed=0):
    """Each with its category."""
    choose = random.Random(seed).choice
    kinds = (list(KINDS)[number % len(KINDS)] for number in range(count))
    return [(f"{choose(BRANDS)} {choose(TRAITS)} {choose(KINDS[kind])} {choose(TRAITS)}", kind) for kind in kinds]


def as_csv(rows, prefix="A", with_categories=True):
    lines = (f"{prefix}{n},{title},{kind if with_categories else ''}\n" for n, (title, kind) in enumerate(rows))
    return "sku,title,category\n" + "".join(lines)
