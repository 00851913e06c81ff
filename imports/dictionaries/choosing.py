"""Makes, changes and removes choices. Call these inside `locked()`. What raises ValidationError saves nothing."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from imports.accounts.models import Organization
from imports.dictionaries.options import Options
from imports.masterdata.choices import ALL, Choice, EndedChoice, Sender
from transformations.names import quote
from transformations.values.choices import is_other_unit
from transformations.values.vocabulary import JOINER, loosely

LONGEST_OPTION = 200


class Pick(NamedTuple):
    option: str  # empty for "leave empty"
    is_new: bool = False

    @classmethod
    def posted(cls, text: str) -> "Pick | None":
        kind, _colon, option = text.partition(":")
        return {"option": cls(option), "new": cls(" ".join(option.split()), True), "empty": cls("")}.get(kind)


@contextmanager
def locked(organizations: Iterable[int]) -> Iterator[None]:
    """Of two colleagues who decide one value, the second must see the first one's choice."""
    with transaction.atomic():
        list(Organization.objects.filter(pk__in=organizations).order_by("pk").select_for_update(no_key=True))
        yield


def choose(options: Options, value: str, pick: Pick, senders: Iterable[Sender], user: Any) -> None:
    option = _option(options, pick, user)
    is_added = any(each.is_new_option and each.pk and _is_same(each.value, value) for each in options.choices)
    for sender in () if is_added and _is_same(value, option) else senders:
        _keep(options, value, option, sender, user)


def change(options: Options, choice: Choice, pick: Pick, sender: Sender, user: Any) -> bool:
    """Whether it differs from before."""
    if choice.is_new_option and (pick.option, sender) != (choice.option, ALL):
        raise ValidationError(
            _("{value} is an added option. Remove it, then choose again.").format(value=quote(choice.value))
        )
    option = _option(options, pick, user)
    if (option, sender) == (choice.option, Sender.of(choice)):
        return False
    if choice.pk:  # adding the value itself as an option may have ended it
        end(choice, user)
    _keep(options, choice.value, option, sender, user)
    return True


def end(choice: Choice, user: Any, *, is_removed: bool = False) -> None:
    same = ("master_list_id", "column", "supplier_id", "project_id", "value", "option")
    EndedChoice.objects.create(**{name: getattr(choice, name) for name in same}, made_by=user, is_removed=is_removed)
    choice.delete()


def _option(options: Options, pick: Pick, user: Any) -> str:
    """A new option is there for all suppliers."""
    if not pick.is_new:
        if pick.option and pick.option not in options.labels:
            text = _("{option} is not an option of “{list}”. Choose another.")
            raise ValidationError(text.format(option=quote(pick.option), list=options.master_list))
        return pick.option
    if options.field.is_tree:
        raise ValidationError(_("A new category needs its place in the tree. Add it to the list."))
    if not 0 < len(pick.option) <= LONGEST_OPTION or JOINER in pick.option or not pick.option.isprintable():
        text = _("A new option needs 1 to {limit} characters, and cannot hold {sign}.")
        raise ValidationError(text.format(limit=LONGEST_OPTION, sign=JOINER))
    if existing := next((each for each in options.labels if _is_same(each, pick.option)), None):
        return existing
    if options.listed.vocabulary.find(pick.option):
        text = _("{option} is already another name of an option in “{list}”. Choose that option.")
        raise ValidationError(text.format(option=quote(pick.option), list=options.master_list))
    _keep(options, pick.option, pick.option, ALL, user, is_new_option=True)
    options.labels[pick.option] = pick.option
    return pick.option


def _keep(options: Options, value: str, option: str, sender: Sender, user: Any, is_new_option: bool = False) -> None:
    for earlier in options.choices:
        if earlier.pk and Sender.of(earlier) == sender and _is_same(earlier.value, value):
            if earlier.option == option and not is_new_option:
                return
            end(earlier, user)
    about = {"column": options.field.column, "value": value, "option": option, **asdict(sender)}
    options.choices.append(options.master_list.choices.create(**about, is_new_option=is_new_option, made_by=user))


def _is_same(one: str, other: str) -> bool:
    return loosely(one) == loosely(other) and not is_other_unit(one, other)
