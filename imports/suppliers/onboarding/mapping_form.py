"""The last page: a column, a fixed value or nothing for each of the project's fields, with its conversions."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from imports.configuration.editor.fields import JsonTextField
from imports.configuration.editor.translating import local_shape_of
from imports.suppliers.onboarding.long_select import LongSelect
from transformations.options.steps import NormalizedField
from transformations.suggest.for_supplier import QUANTITIES
from transformations.suggest.supplier_steps import Filling

NONE, FIXED = "none", "fixed"
Json = dict[str, Any]


class MappingForm(forms.Form):
    """A column is posted as its position, after a c."""

    def __init__(self, *args: Any, proposal: Json, key: list[str], is_update: bool) -> None:
        super().__init__(*args)
        self.lines, self.key, self.is_update = proposal["lines"], key, is_update
        self.columns = {f"c{n}": column for n, column in enumerate(proposal["columns"])}
        self.codes = {column["name"]: code for code, column in self.columns.items()}
        for n, line in enumerate(self.lines):
            self._add_fields(n, line)

    def _is_needed(self, line: Mapping[str, Any]) -> bool:
        return bool(line["name"] in self.key if self.is_update and self.key else line["is_required"])

    def _add_fields(self, n: int, line: Json) -> None:
        def labelled(label: str) -> dict[str, str]:
            return {"aria-label": label.format(field=line["name"])}

        columns = [(code, column["name"]) for code, column in self.columns.items()]
        # Where SDM is in doubt, a person has to choose, even if the choice is to go without.
        is_open = bool(self._is_needed(line) or line["candidates"] or (line["is_price"] and not self.is_update))
        initial = self.codes.get(line["source"]) or (FIXED if line["fixed"] else "" if is_open else NONE)
        choices = [(NONE, _("Not in this file")), (FIXED, _("The same in every row:")), (_("Columns"), columns)]
        self.fields[f"source-{n}"] = forms.ChoiceField(
            choices=[("", _("Choose one")), *choices] if not initial else choices,
            initial=initial,
            widget=LongSelect(labelled(_("Column for {field}"))),
            error_messages={"required": _("Choose a column, or say that the file has none.")},
        )
        fixed = forms.TextInput(labelled(_("Value of {field}")))
        self.fields[f"fixed-{n}"] = forms.CharField(required=False, max_length=200, initial=line["fixed"], widget=fixed)
        if line["is_price"]:
            quantities = [(each, _("is for {number}").format(number=each)) for each in QUANTITIES]
            stated = [(code, _("is for the quantity in {column}").format(column=name)) for code, name in columns]
            self.fields[f"per-{n}"] = forms.ChoiceField(
                choices=quantities + stated,
                initial=self.codes.get(line.get("per_column")) or line["per"],
                widget=LongSelect(labelled(_("Quantity of {field}"))),
            )
        if "units" in line:
            stated_units = dict(zip(self.columns, line["stated_units"], strict=True))
            as_it_is = _("has its unit in the file") if line["unit"]["is_measure"] else _("stays as it is")
            self.fields[f"unit-{n}"] = forms.ChoiceField(
                choices=[("", as_it_is), *((unit, _("is in {unit}").format(unit=unit)) for unit in line["units"])],
                initial=stated_units.get(initial, ""),
                required=False,
                widget=forms.Select(labelled(_("Unit of {field}"))),
            )
        if "usual" in line:
            self.fields[f"spellings-{n}"] = JsonTextField(widget=forms.HiddenInput)

    @property
    def rows(self) -> list[Json]:
        field = next(option for option in local_shape_of(NormalizedField).options if option.key == "type")
        types = dict(field.shape.choices)
        parts = ("source", "fixed", "per", "unit", "spellings")
        return [
            {"line": line, "type": types.get(line["type"], ""), "is_needed": self._is_needed(line)}
            | {part: self[f"{part}-{n}"] for part in parts if f"{part}-{n}" in self.fields}
            for n, line in enumerate(self.lines)
        ]

    def clean(self) -> Json:
        if self.errors:
            return self.cleaned_data
        self.fillings = [self._filling(n, line) for n, line in enumerate(self.lines)]
        is_divided = any(each.is_divided for each in self.fillings)
        for n, each in enumerate(self.fillings):
            if self.cleaned_data[f"source-{n}"] == FIXED and not each.fixed:
                self.add_error(f"source-{n}", _("Type the value."))
            elif self._is_needed(each.line) and not each.is_filled:
                self.add_error(f"source-{n}", _("The project needs this field in every row."))
            elif each.line["is_price_unit"] and is_divided and each.is_filled and each.fixed != "1":
                text = _("The price is already divided down to one unit. Either do that, or fill this field.")
                self.add_error(f"source-{n}", text)
        if self.is_update and not any(each.is_filled and not self._is_needed(each.line) for each in self.fillings):
            self.add_error(None, _("Choose at least one field that such a file updates."))
        return self.cleaned_data

    def _filling(self, n: int, line: Json) -> Filling:
        source, per = self.cleaned_data[f"source-{n}"], self.cleaned_data.get(f"per-{n}", "1")
        column, typed = self.columns.get(source), self.cleaned_data.get(f"spellings-{n}", {})
        spellings = {value: str(typed.get(value, "")).strip() for value in column["values"]} if column else {}
        return Filling(
            line,
            column,
            self.cleaned_data[f"fixed-{n}"] if source == FIXED else "",
            per if per in QUANTITIES else "1",
            self.columns.get(per),
            {value: spelling for value, spelling in spellings.items() if spelling},
            self.cleaned_data.get(f"unit-{n}", ""),
        )
