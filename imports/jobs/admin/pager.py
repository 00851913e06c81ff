"""One page of a long table, and the addresses of the others."""

from dataclasses import dataclass
from functools import cached_property

from django.core.paginator import Page, Paginator
from django.http import QueryDict

ROWS_A_PAGE = 20


@dataclass(frozen=True)
class Pager:
    name: str  # of its parameter in the address: `?output=3`
    count: int
    query: QueryDict

    @cached_property
    def page(self) -> Page:
        return Paginator(range(self.count), ROWS_A_PAGE).get_page(self.query.get(self.name))

    @property
    def offset(self) -> int:
        return (self.page.number - 1) * ROWS_A_PAGE

    @property
    def others(self) -> list[tuple[str, object]]:
        return [(name, value) for name, value in self.query.items() if name != self.name]

    @property
    def previous_url(self) -> str:
        return self._url(self.page.number - 1)

    @property
    def next_url(self) -> str:
        return self._url(self.page.number + 1)

    def _url(self, number: int) -> str:
        changed = self.query.copy()
        changed[self.name] = str(number)
        return f"?{changed.urlencode()}#{self.name}"
