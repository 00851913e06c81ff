"""What the review's pages post. Each form's fields are the keyword arguments of one function."""

from django import forms

from transformations.table.pages import LONGEST_VALUE


def _number(*, required: bool = True) -> forms.IntegerField:
    return forms.IntegerField(min_value=-(2**31), max_value=2**62, required=required)


class RowForm(forms.Form):
    row = forms.IntegerField(min_value=-(2**31), max_value=2**31 - 1)


class PreviewForm(RowForm):
    cell = forms.CharField()
    value = forms.CharField(required=False, strip=False, max_length=LONGEST_VALUE)


class FixForm(PreviewForm):
    seen = _number()
    everywhere = forms.BooleanField(required=False)
    remember_from = _number(required=False)


class DropRowForm(RowForm):
    seen = _number()


class DropCauseForm(forms.Form):
    cause = forms.CharField()
    result = forms.CharField()


class UndoForm(forms.Form):
    correction = _number()


class ExplainForm(RowForm):
    column = forms.IntegerField(min_value=0, max_value=2**31 - 1, required=False)
    result = forms.CharField()
