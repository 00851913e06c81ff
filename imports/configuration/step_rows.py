"""The steps on a page are all of the steps, even if the saved rows are no longer those that it was made of."""

from typing import Any

from django.http import QueryDict

from imports.accounts.scoped_admin import PostedRows


class StepRows(PostedRows):
    replaces_all = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.is_bound and self.instance.pk and self.management_form.is_valid():
            rows = [f"{self.prefix}-{number}-" for number in range(self.total_form_count())]
            shown = [self.data.get(f"{row}id", "") for row in rows[: self.initial_form_count()]]
            if sorted(shown) != sorted(str(step.pk) for step in self.get_queryset()):
                self.replaces_all = True
                self.data = self._as_new([row for row in rows if self.data.get(f"{row}DELETE") in (None, "False")])
                del self.management_form

    def _as_new(self, rows: list[str]) -> QueryDict:
        data = QueryDict(mutable=True)
        data.update({f"{self.prefix}-TOTAL_FORMS": str(len(rows)), f"{self.prefix}-INITIAL_FORMS": "0"})
        for number, row in enumerate(rows):
            for name in self.form.base_fields:
                data[f"{self.prefix}-{number}-{name}"] = self.data.get(row + name, "")
        return data

    def save(self, commit: bool = True) -> list[Any]:
        if self.replaces_all:
            self.instance.steps.all().delete()
        return super().save(commit)
