"""The pictures step, which matches rows to delivered files by name, and the step that marks links for a check."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pyarrow.compute as pc

from transformations.context import Context
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.messages.report import NAMED_PICTURES
from transformations.names import Names
from transformations.options.pictures import LinkCheckStep, PicturesStep
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text
from transformations.table.cell_lists import cells_of, values_in
from transformations.table.column import Column
from transformations.table.pictures import KEPT, KeptPictures, Picture
from transformations.table.rejects import Fault, quoted
from transformations.table.supplied import LIVE
from transformations.table.table import Table

EXTENSION = r"\.(?:jpe?g|png|gif|webp|avif|heic|tiff?|bmp|svg|eps)"
ADDRESS = r"(?i)^https?://"
# A comma or a semicolon may be part of a name, so it only separates after an extension.
AFTER_A_NAME = rf"(?i)({EXTENSION})\s*[,;]"
NUMBERED = re.compile(r"(.+?)(?:_(\d{1,2})| ?\((\d{1,2})\))")
UNCLEAR = "?"


def apply_pictures(table: Table, step: PicturesStep, context: Context) -> Table:
    names = [table.name_of(name, Message("needed_by.pictures")) for name in step.sources]
    name, sources = table.names.find(step.name) or step.name, [table.columns[name] for name in names]
    if name in table.columns and (step.named_after or name not in names):
        raise Refusal(Message("pictures_overwrite", name=name))
    pictures, faults = _available(step, context), []
    if step.named_after:
        text = _named_after(sources[0].text, _other_codes(names[0], context), pictures)
        lacking, wanted = arrays.blank(text), sources[0].text
        reason, notice = "missing_picture.of_article", "missing_pictures.of_articles"
    else:
        rows, values = values_in([_separated(source.text) for source in sources], r"[|\r\n]")
        paths = _paths(values, pictures)
        is_unclear, is_found = arrays.as_mask(pc.equal(paths, UNCLEAR)), arrays.filled(paths)
        text = cells_of(rows[is_found], arrays.kept(paths, is_found), len(table))
        reason, notice = "missing_picture", "missing_pictures"
        lacking, wanted = _by_row(rows, values, ~is_found, len(table))
        faults.append(_fault("unclear_picture", *_by_row(rows, values, is_unclear, len(table)), names[0], sources[0]))
    context.report.missing_pictures += pc.unique(arrays.kept(wanted, lacking))[:NAMED_PICTURES].to_pylist()
    if step.missing == "reject":
        faults.append(_fault(reason, lacking, wanted, names[0], sources[0]))
    else:
        context.tell(Message(notice, name=names[0]), table, lacking, wanted)
    column = Column(text, is_absent=all(source.is_absent for source in sources), type="text").fed_by(sources)
    table = table.with_column(name, context.introduce(table, name, column))
    return context.reject(table, faults)


def apply_link_check(table: Table, step: LinkCheckStep, context: Context) -> Table:
    """A run connects to nobody. Whoever stores its result has the links checked."""
    for name in step.columns:
        table.name_of(name, Message("needed_by.link_check"))
    return table


def _available(step: PicturesStep, context: Context) -> list[Picture]:
    kept, earlier = context.references.get(KEPT), list[Picture]()
    if isinstance(kept, KeptPictures):
        context.pictures.open_kept, earlier = kept.open, list(kept.pictures)
    context.pictures.are_matched = True
    folder = f"/{step.folder.strip('/').lower()}/" if step.folder else ""
    found = (*context.pictures.delivered, *earlier)
    return [picture for picture in found if picture.digest and folder in f"/{picture.name.lower()}"]


def newest(pictures: Iterable[Picture], key: Callable[[Picture], str]) -> dict[str, list[Picture]]:
    """For each key, the pictures of the last delivery that had any, by name."""
    found: dict[str, list[Picture]] = defaultdict(list)
    for picture in sorted(pictures, key=lambda each: (each.age, each.name)):
        if not (same := found[key(picture)]) or same[0].age == picture.age:
            same.append(picture)
    return dict(found)


def _differing(pictures: Iterable[Picture], key: Callable[[Picture], str]) -> dict[str, list[Picture]]:
    """As `newest`, with a picture that has several names only under its first."""
    found: dict[str, dict[str, Picture]] = defaultdict(dict)
    for name, same in newest(pictures, key).items():
        for picture in same:
            found[name].setdefault(picture.digest, picture)
    return {name: list(same.values()) for name, same in found.items()}


def _separated(text: Text) -> Text:
    return arrays.patched(
        text, arrays.found(text, "[,;]"), lambda cells: pc.replace_substring_regex(cells, AFTER_A_NAME, r"\1|")
    )


def _paths(values: Text, pictures: Sequence[Picture]) -> Text:
    """A web address stays. A name is sought with its folder, then alone, then with any extension."""
    paths = pc.if_else(pc.match_substring_regex(values, ADDRESS), values, None)
    written = pc.replace_substring(pc.utf8_lower(pc.utf8_normalize(values, "NFC")), "\\", "/")
    ways: list[tuple[str, Callable[[Picture], str]]] = [
        (r"^.*/([^/]*/[^/]*)$", lambda picture: "/".join(f"/{picture.name}".lower().split("/")[-2:])),
        (r"^.*/([^/]*)$", lambda picture: picture.file_name.lower()),
        (rf"^(?:.*/)?([^/]*?)(?:{EXTENSION})?$", lambda picture: picture.stem),
    ]
    for pattern, key in ways:
        if paths.null_count and pictures:
            known = {name: UNCLEAR if same[1:] else same[0].path for name, same in _differing(pictures, key).items()}
            paths = pc.coalesce(paths, _looked_up(pc.replace_substring_regex(written, pattern, r"\1"), known))
    return paths.fill_null("")


def _other_codes(name: str, context: Context) -> list[Text]:
    """Of a supplier's articles that an earlier step has rejected, or that an update leaves out."""
    if not (merged := context.merged):
        return []
    found = [merged.table.columns[own].text for own in [merged.table.names.find(name)] if own]
    if merged.is_update and (live := context.references.get(LIVE)) and (own := Names(live.names).find(name)):
        found.append(live.column(own).text)
    return found


def _named_after(codes: Text, others: Sequence[Text], pictures: Sequence[Picture]) -> Text:
    """4711_2.jpg is the second picture of 4711, unless an article has that very code."""
    all_keys = pc.utf8_lower(pc.utf8_normalize(arrays.trimmed(arrays.concat([codes, *others])), "NFC"))
    by_stem = _differing(pictures, lambda picture: picture.stem)
    is_code = arrays.as_mask(pc.is_in(arrays.texts(by_stem), arrays.whole(all_keys)))
    numbered: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for (stem, same), exact in zip(by_stem.items(), is_code, strict=True):
        match = None if exact else NUMBERED.fullmatch(stem)
        code, number = (match[1], int(match[2] or match[3])) if match else (stem, -1)
        numbered[code] += [(number, picture.path) for picture in same]
    cells = {code: "|".join(path for _, path in sorted(own)) for code, own in numbered.items() if code}
    return _looked_up(all_keys[: len(codes)], cells).fill_null("")


def _looked_up(keys: Text, known: dict[str, str]) -> Text:
    return arrays.copied(arrays.texts(known.values()), pc.index_in(keys, arrays.texts(known)))


def _by_row(rows: Index, values: Text, chosen: Mask, length: int) -> tuple[Mask, Text]:
    return np.bincount(rows[chosen], minlength=length) > 0, cells_of(rows[chosen], arrays.kept(values, chosen), length)


def _fault(key: str, rows: Mask, values: Text, name: str, column: Column) -> Fault:
    return Fault.of(rows, Message(key, name=name, value="…"), name, column, value=quoted(arrays.kept(values, rows)))
