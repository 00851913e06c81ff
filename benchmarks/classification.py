"""Classification: its speed on made-up titles, and its precision on a public file of labelled offers.

`python -m benchmarks.classification FILE` prints only the precision. FILE is PriceRunner's product classification
data set (837 of the UCI Machine Learning Repository), as a CSV file without a header.
"""

from __future__ import annotations

import csv
import random
import re
import string
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import convert, measure, peer
from benchmarks.targets import Bench, Figure
from transformations import InputFile, Plan, read_reference, run

Titles = Sequence[tuple[str, str]]  # each with its category
STEP = {"type": "classification", "name": "category", "from": ["title"], "precision": 0.95}
STEP |= {"examples": {"list": "known", "column": "category"}}
MOST_FOR_PEER = 300  # categories; its weights are dense, so thousands would take it many gigabytes
GERMAN = re.compile(r"\b(weiß|wei|schwarz|edelstahl|k.hlschrank|silber|waschmaschine|zoll|mit|und|grau|einbau\w*)\b")


class Offer(NamedTuple):
    id: str
    title: str
    shop: str
    product: str
    product_name: str
    category_id: str
    category: str


def made_up(count: int, categories: int) -> Titles:
    """A brand, a model's code, common words, and mostly a noun of the category. Some categories are much larger."""
    chance = random.Random(categories)
    syllables = [first + vowel + last for first in "bdfgklmnprstvw" for vowel in "aeiou" for last in ("", "n", "r")]
    words = ["".join(chance.choices(syllables, k=chance.randint(2, 4))) for _ in range(3300 + 3 * categories)]
    brands, common, nouns = words[:300], words[300:3300], words[3300:]
    often, sizes = (list(accumulate(1 / (n + 5) for n in range(length))) for length in (len(common), categories))
    titles = []
    for category in chance.choices(range(categories), cum_weights=sizes, k=count):
        noun = nouns[(3 * category + chance.randrange(3 if chance.random() < 0.9 else 9)) % len(nouns)]
        code = "".join(chance.choices(string.ascii_uppercase + string.digits, k=7))
        rest = chance.choices(common, cum_weights=often, k=chance.randint(2, 6))
        titles.append((" ".join([brands[(category + chance.randrange(20)) % 300], code, noun, *rest]), f"c{category}"))
    return titles


def _write(folder: Path, known: Titles, new: Titles) -> tuple[Path, Path]:
    tables = {"new": [("title", "truth"), *new], "known": [("title", "category"), *known]}
    for name, rows in tables.items():
        with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
    return folder / "new.csv", folder / "known.csv"


def _outcome(is_right: Sequence[bool], count: int) -> str:
    return f"{len(is_right) / count:.1%} placed" + (f", {sum(is_right) / len(is_right):.1%} right" if is_right else "")


def _judged(output: Path, count: int) -> str:
    with output.open(encoding="utf-8-sig") as file:
        return _outcome([row["category"] == row["truth"] for row in csv.DictReader(file)], count)


def speed(bench: Bench) -> Iterator[Figure]:
    known, new, output = bench.rows(20_000), bench.rows(100_000), bench.folder / "classified.csv"
    for categories in (20, 300, 3000):
        titles = made_up(known + new, categories)
        source, examples = _write(bench.folder, titles[:known], titles[known:])
        command = [*convert(source, output, steps=[STEP]), "--reference", f"known={examples}"]
        ours = measure(command, bench.runs, (0, 3), bench.processor_time)
        workload = f"Classify {new:,} titles by {known:,} examples in {categories:,} categories"
        result, against, is_met = _judged(output, new), "", ours.megabytes < 1500
        if categories <= MOST_FOR_PEER:
            theirs = measure(peer("sklearn", source, examples, output), bench.runs, processor_time=bench.processor_time)
            against, is_met = f"scikit-learn: {theirs}", is_met and ours.seconds <= theirs.seconds
            result = f"{theirs.seconds / ours.seconds:.1f}×; {result}"
        yield Figure(workload, against, str(ours), result, "1×; 1,500 MB" if against else "1,500 MB", is_met)


def splits(path: Path) -> Iterator[tuple[str, Titles, Titles]]:
    with path.open(encoding="utf-8") as file:
        offers = list({row[1]: Offer(*row) for row in csv.reader(file)}.values())

    def by_shop(new_shops: set[str], every: int = 8, kind=lambda offer: offer.category) -> tuple[Titles, Titles]:
        known = [(each.title, kind(each)) for each in offers if each.shop not in new_shops]
        return known[::every], [(each.title, kind(each)) for each in offers if each.shop in new_shops]

    sizes, german_titles = (Counter(o.shop for o in offers if test(o.title)) for test in (bool, GERMAN.search))
    german = {shop for shop in sizes if german_titles[shop] > 0.15 * sizes[shop]}
    quarters = [{shop for shop in sizes if int(shop) % 4 == rest} for rest in range(4)]
    for number, shops in enumerate(quarters, 1):
        yield f"New shops, quarter {number}", *by_shop(shops)
    yield "New shops, all examples", *by_shop(quarters[0], 1)
    yield "New shops, few examples", *by_shop(quarters[0], 120)
    yield "All shops by one shop's examples", *by_shop(set(sizes) - {sizes.most_common(1)[0][0]}, 1)
    yield "German shops by English examples", *by_shop(german)
    yield "English shops by German examples", *by_shop(set(sizes) - german, 1)
    yield (
        "Many small categories: kind and brand",
        *by_shop(quarters[0], 4, lambda o: o.category + o.product_name.split()[0]),
    )
    known, new = by_shop(quarters[0])
    variants = ("red", "blue", "green", "xl", "small", "2", "pack", "new", "sale")
    yield "Nine variants of each example", [(f"{title} {v}", kind) for title, kind in known[::8] for v in variants], new
    for gone in (["TVs"], ["Freezers"], ["Fridge Freezers"], ["Microwaves", "CPUs", "Digital Cameras"]):
        yield f"No examples of {', '.join(gone)}", [each for each in known if each[1] not in gone], new
    two = [each for each in known if each[1] in ("TVs", "Fridges")]
    yield "Examples of only TVs and Fridges, without freezers to place", two, [e for e in new if "Freezer" not in e[1]]
    yield "Gibberish", known, [(title, "") for title, _ in made_up(5000, 300)]


def precision(path: Path) -> None:
    print("| Split | Examples | Categories | Titles | Asked for 95% |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for name, known, new in splits(path):
            source, examples = map(InputFile, _write(Path(folder), known, new))
            table = run([source], Plan.parse({"steps": [STEP]}), references={"known": read_reference(examples)}).table
            outcome = _outcome([row["category"] == row["truth"] for row in table.to_arrow().to_pylist()], len(new))
            print(
                f"| {name} | {len(known):,} | {len({kind for _, kind in known})} | {len(new):,} | {outcome} |",
                flush=True,
            )


if __name__ == "__main__":
    precision(Path(sys.argv[1]))
