"""Division of a long list into pages."""

import math
from typing import Annotated, NamedTuple

from fastapi import Query

PAGE_SIZE = 100
PageNumber = Annotated[int, Query(alias="page", ge=1)]
SearchQuery = Annotated[str, Query(alias="find")]


class Page[Item](NamedTuple):
    items: list[Item]
    number: int
    page_count: int
    item_count: int  # On all pages.


def select_page[Item](items: list[Item], page_number: int) -> Page[Item]:
    """A `page_number` that is too large selects the last page."""
    page_count = max(1, math.ceil(len(items) / PAGE_SIZE))
    number = min(page_number, page_count)
    return Page(items[(number - 1) * PAGE_SIZE : number * PAGE_SIZE], number, page_count, len(items))
