"""Lists of which only the first page can be read."""

import sys
from collections.abc import Iterable

from _typedefs import Record, Records

import seedb


async def first_page(found: Iterable[Record], limit: int, empty: str = "nothing was found") -> Records:
    """Like `seedb.take`. Fewer records than the limit need not be the whole list, so it says that."""
    count = 0
    async for record in seedb.take(found, limit, empty=empty):
        count += 1
        yield record
    if count < limit:
        print("the list may be incomplete: only its first page can be read", file=sys.stderr)
