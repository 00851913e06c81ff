"""Proposes what each sheet is for: the main one, more of its rows, more columns for them, or nothing."""

from __future__ import annotations

from collections.abc import Sequence

from transformations.messages.message import Message
from transformations.readers.excel.sheet_finder import same_header
from transformations.suggest.formats.choices import SheetChoice
from transformations.suggest.formats.evidence import Link, find_link, key_candidates
from transformations.suggest.formats.listing import lasting_names
from transformations.suggest.formats.pairs import numbered_patterns, propose_pairs, varying_with_pairs
from transformations.suggest.formats.sheets import SheetView
from transformations.table import arrays


def arrange(views: Sequence[SheetView], *, is_sample: bool) -> SheetView:
    """Fills in every choice that is still open, and returns the main sheet."""
    for view in views:
        view.choice = _with_columns_settled(view)
    main = next((view for view in views if view.choice.use == "main"), None) or _propose_main(views, is_sample)
    main.choice = main.choice.but(use="main")
    for view in views:
        if view is not main:
            _relate(view, main, is_sample)
    return main


def _with_columns_settled(view: SheetView) -> SheetChoice:
    """Choices about columns that are gone, since the header has changed, are forgotten."""
    choice, columns = view.choice, view.columns
    known = {*columns, *numbered_patterns(columns)}
    pairs = propose_pairs(columns) if choice.pairs is None else choice.pairs
    pairs = [pair for pair in pairs if {pair.name_from, pair.value_from} <= known]
    left_out = varying_with_pairs(columns, pairs) if choice.left_out is None else choice.left_out
    renamed = {old: new.strip() for old, new in choice.renamed.items() if old in columns and new.strip()}
    lasting = {old: new for old, new in lasting_names(list(columns)).items() if new not in renamed.values()}
    return choice.but(
        pairs=pairs,
        left_out=[name for name in left_out if name in columns],
        renamed=lasting | renamed,
        fill_down=[name for name in choice.fill_down if name in columns],
    )


def _weight(view: SheetView) -> tuple[bool, bool, int]:
    """Notes and code lists are narrow, and templates are empty."""
    filled = [int(arrays.filled(column.text).sum()) for column in view.table.columns.values()]
    return view.choice.use != "skip", not view.is_hidden, sum(filled) * min(sum(map(bool, filled)), 20)


def _has_key(view: SheetView) -> bool:
    return any(view.columns[name].is_mostly_unique for name in key_candidates(view.columns))


def _propose_main(views: Sequence[SheetView], is_sample: bool) -> SheetView:
    """The fullest sheet, unless it only details the rows of another, or an earlier sheet is its equal."""
    fullest = max(views, key=_weight)
    for view in views:
        is_earlier = views.index(view) < views.index(fullest)
        if view is fullest or view.is_hidden or view.choice.use == "skip" or not len(view.table):
            continue
        if _same_header(view, fullest):
            if is_earlier and not _same_keys(view, fullest):
                return view
        elif len(view.columns) > 1 and (link := find_link(view.columns, fullest.columns, is_sample=is_sample)):
            own, other = view.columns[link.main], fullest.columns[link.own]
            is_equal = is_earlier and other.is_mostly_unique and len(own.distinct) * 2 >= len(other.distinct)
            is_detailed = not other.is_mostly_unique and not _has_key(fullest)
            if own.is_mostly_unique and (is_equal or is_detailed):
                return view
    return fullest


def _same_header(view: SheetView, other: SheetView) -> bool:
    return same_header(view.columns, other.columns)


def _same_keys(view: SheetView, main: SheetView) -> bool:
    name = next(iter(key_candidates(main.columns)), None)
    if name is None or (own := view.table.names.find(name)) is None:
        return False
    ours, theirs = view.columns[own].distinct, main.columns[name].distinct
    # Sheets that each number their rows from 1 are not the same rows.
    return "1" not in ours and len(ours & theirs) * 2 > min(len(ours), len(theirs))


def _relate(view: SheetView, main: SheetView, is_sample: bool) -> None:
    choice, link = view.choice, None
    if choice.join_on in view.unpaired and choice.join_to in main.unpaired:
        link = Link(str(choice.join_to), str(choice.join_on))
    elif choice.use in (None, "main", "join"):
        link = find_link(main.unpaired, view.unpaired, is_sample=is_sample)
    use = choice.use
    if use in (None, "main"):
        use, view.reason = _propose_use(view, main, link)  # type: ignore[assignment]
    if use == "join" and link is None and main.columns and view.columns:
        shared = [Link(name, own) for name in main.columns if (own := view.table.names.find(name))]
        link = shared[0] if shared else Link(next(iter(main.columns)), next(iter(view.columns)))
    view.choice = choice.but(use=use, join_to=link and link.main, join_on=link and link.own)
    if use == "join" and link:
        _keep(view, link.own)
        _keep(main, link.main)


def _keep(view: SheetView, name: str) -> None:
    view.choice = view.choice.but(left_out=[other for other in view.choice.left_out or () if other != name])


def _propose_use(view: SheetView, main: SheetView, link: Link | None) -> tuple[str, Message]:
    name = main.choice.name
    if view.is_hidden:
        return "skip", Message("sheet_use.hidden")
    if not len(view.table):
        return "skip", Message("sheet_use.no_rows")
    if _same_header(view, main):
        if _same_keys(view, main):
            return "skip", Message("sheet_use.copy", main=name)
        return "append", Message("sheet_use.same_columns", main=name)
    if link is None or len(view.columns) < 2:
        return "skip", Message("sheet_use.unconnected", main=name)
    if view.columns[link.own].seldom_repeats or view.choice.pairs:
        return "join", Message("sheet_use.matches", own=link.own, other=link.main, main=name)
    return "skip", Message("sheet_use.several_rows", own=link.own, main=name)


def details_left_out(views: Sequence[SheetView]) -> list[Message]:
    """Sheets such as quantity prices, which a person must not overlook."""
    main = next(view for view in views if view.choice.use == "main")
    return [
        Message("details_left_out", name=view.choice.name, reason=reason)
        for view in views
        if view.choice.use == "skip"
        for _, reason in [_propose_use(view, main, find_link(main.unpaired, view.unpaired, is_sample=False))]
        if reason.key == "sheet_use.several_rows"
    ]
