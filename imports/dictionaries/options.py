"""What a person can choose from: a list's live options, and those that were added to it."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from imports.masterdata.choices import Choice, Sender, choices_for
from imports.masterdata.models import ListVersion, MasterDataList
from imports.masterdata.trees import tree_in
from transformations.dictionaries.fields import ListedField
from transformations.dictionaries.suggesting import Suggester, is_own_code
from transformations.options.from_lists import Choices, OptionsFrom
from transformations.table.reference import Reference
from transformations.values.vocabulary import Vocabulary, loosely


@dataclass(frozen=True)
class Listed:
    vocabulary: Vocabulary
    labels: dict[str, str]  # by code; a category's is its path
    hints: dict[str, str]  # an option's other names, or a category's code


@lru_cache(maxsize=16)
def _listed(version: ListVersion, folder: str, field: ListedField) -> Listed:
    """A version's folder is never used again, as its id may be."""
    if field.is_tree:
        tree = tree_in(version)
        paths = {code: tree.path_in_words(code) for code in tree.parents}
        return Listed(tree.vocabulary, paths, {code: code for code in paths if code != paths[code]})
    source = OptionsFrom.model_construct(list_name=field.list_name, column=field.column, synonyms=list(field.synonyms))
    with version.open("version") as file:
        vocabulary = Vocabulary.of(Reference.stored(file), source)
    others: dict[str, list[str]] = {code: [] for code in vocabulary.records}
    for spelling, codes in vocabulary.spellings.items():
        for code in (code for code in codes if code != spelling):
            others[code].append(spelling)
    return Listed(
        vocabulary, {code: code for code in others}, {code: ", ".join(names) for code, names in others.items()}
    )


class Options:
    """Raises Refusal if the live version lacks the field's column, or is no tree."""

    def __init__(self, master_list: MasterDataList, field: ListedField) -> None:
        assert master_list.live, "a job has read this list"
        self.master_list, self.field = master_list, replace(field, name="", list_name=master_list.name)
        self.listed = _listed(master_list.live, master_list.live.folder, self.field)
        self._known: dict[Sender, Vocabulary] = {}

    @cached_property
    def choices(self) -> list[Choice]:
        return [each for each in self.master_list.choices.all() if self.field.reads(self.master_list.name, each.column)]

    @cached_property
    def labels(self) -> dict[str, str]:
        return {each.option: each.option for each in self.choices if each.is_new_option} | self.listed.labels

    def knows(self, value: str, sender: Sender) -> bool:
        """Whether a job of this sender that is submitted now would take the value."""
        if sender not in self._known:
            given = map(
                Choices.model_validate, choices_for(self.master_list.organization_id, [self.master_list.name], sender)
            )
            own = [each for each in given if self.field.reads(each.list_name, each.column)]
            self._known[sender] = self.listed.vocabulary.with_choices(own)
        return len(self._known[sender].find(value)) == 1

    def suggestion(self, value: str) -> str | None:
        """None also for a value that the list gives two meanings."""
        if self.listed.vocabulary.find(value):
            return None
        if chosen := self._chosen_elsewhere.get(loosely(value)):
            return chosen[0] if len(chosen) == 1 else None
        return self._suggester.suggest(value)

    @cached_property
    def _chosen_elsewhere(self) -> dict[str, tuple[str, ...]]:
        found: dict[str, set[str]] = {}
        for choice in self.choices:
            if choice.option in self.labels and not is_own_code(choice.value):
                found.setdefault(loosely(choice.value), set()).add(choice.option)
        return {value: tuple(options) for value, options in found.items()}

    @cached_property
    def _suggester(self) -> Suggester:
        return Suggester(self._chosen_elsewhere | self.listed.vocabulary.spellings, is_tree=self.field.is_tree)
