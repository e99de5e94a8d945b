"""Follows a list over its pages, and tells why it ended. It makes no requests itself."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import Any, Generic, TypeVar

from msgspec import Struct

from seedb.common import limits
from seedb.common.errors import Code, Error

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class ListPage(Struct, Generic[T_co], frozen=True):
    """One page of a list, with what the site says about the rest."""

    records: Iterable[T_co]
    # What asks for the next page, or None. Text is a cursor or a link from the site, so it promises more.
    # Anything else, such as `number + 1`, may be a guess.
    next: Any = None
    # The site's exact count of the whole list.
    total: int | None = None
    # The site's own word on whether more follows, such as `has_more` or a Next button.
    more: bool | None = None
    # True for a site's rows as they came, whose `id` or `url` may not be unique. Then only a row that
    # equals one of an earlier page counts as a repeat.
    verbatim: bool = False


class ListEnd(StrEnum):
    COMPLETE = "complete"
    LIMIT = "limit"
    # It could not go on, and the site gave no sign either way.
    UNSURE = "unsure"
    # It could not go on, though the site promised more.
    INCOMPLETE = "incomplete"


def identity(record: Any) -> Any:
    """What makes two records the same one: their `id`, or being equal and having a `url`. Else None.

    A `url` alone is not enough, since different rows often share a link.
    """
    id, url = (
        record.get(name) if isinstance(record, dict) else getattr(record, name, None)
        for name in ("id", "url")
    )
    if id is not None:
        return repr(id) if isinstance(id, dict | list) else id
    return None if url is None else hash(repr(record))


class Pager(Generic[T]):
    """Give it each page with `add` until `end` is set, or call `stop` if the next page does not come."""

    def __init__(
        self, limit: int | None = None, *, start: Any = None, key: Callable[[T], Any] | None = None
    ) -> None:
        self.cursor = start
        self.pages = 0
        self.count = 0
        self.total: int | None = None
        self.end: ListEnd | None = None
        # Whether a total, a cursor or the site's own word says that more records exist.
        self.promised = False
        self._limit = limit
        self._key = key
        self._cause = ""
        # A list that grows or shrinks while it is read owes only the least of its totals.
        self._least_total = 0
        self._identities: set[Any] = set()
        self._fingerprints: set[int] = set()
        self._previous: tuple[Any, ...] = ()
        self._page_size = 0
        self._dropped = 0
        # Since the last new record.
        self._empty_pages = self._repeated_pages = 0

    def add(self, page: ListPage[T]) -> list[T]:
        """The page's new records, up to the limit."""
        records = list(page.records)
        was_short = 0 < len(self._previous) < self._page_size
        fresh = self._new_records(records, verbatim=page.verbatim and not self._key)
        room = len(fresh) if self._limit is None else self._limit - self.count
        moved = page.next != self.cursor
        self.pages += 1
        self.count += min(room, len(fresh))
        self.cursor = page.next
        # Past the end, and beside an error, many sites count 0.
        if page.total is not None and (records or self.total is None):
            self._least_total = page.total if self.total is None else min(self._least_total, page.total)
            self.total = page.total
        stated = bool(page.more) or self.count < self._least_total
        has_cursor = isinstance(page.next, str) and page.more is not False
        self.promised = stated or has_cursor or len(fresh) > room
        counted_out = self.count == self.total and not page.more and not has_cursor
        is_last = page.next is None or page.more is False or counted_out

        if self.count == self._limit and (self.promised or not is_last):
            self.end = ListEnd.LIMIT
        elif is_last:
            self._finish(
                ListEnd.INCOMPLETE if stated else ListEnd.COMPLETE, "the site offers no further page"
            )
        elif fresh:
            self._empty_pages = self._repeated_pages = 0
        elif records:
            self._after_repeated_page(looks_last=not stated and (was_short or self._empty_pages > 0))
        else:
            self._after_empty_page(moved, stated, led_on=bool(page.more) or has_cursor)
        return fresh[:room]

    def stop(self, cause: str) -> None:
        """End the list because its next page did not come."""
        if self.looks_ended:
            self.end = ListEnd.COMPLETE
        else:
            self._finish(ListEnd.INCOMPLETE if self.promised else ListEnd.UNSURE, cause)

    @property
    def looks_ended(self) -> bool:
        """True after an empty page with no promise of more. Further pages are asked for only to be sure."""
        return self._empty_pages > 0 and not self.promised

    @property
    def progress(self) -> str:
        """Such as `40 of 90 records`."""
        if self.total and self.total > self.count:
            return f"{self.count:,} of {self.total:,} records"
        return f"{self.count:,} record" + "s" * (self.count != 1)

    @property
    def warning(self) -> str:
        """What to tell the reader of a list that ended as UNSURE."""
        return f"the list may be incomplete: it stopped after {self.progress}, as {self._cause}"

    def error(self, hint: str = "") -> Error:
        """The error for a list that ended as INCOMPLETE."""
        dropped = f" (repeats left out: {self._dropped:,})" if self._dropped else ""
        message = f"the list stopped after {self.progress}{dropped}, though the site has more: {self._cause}"
        return Error(
            Code.INCOMPLETE, message, hint or "use the records so far as a part, or narrow the query"
        )

    def _new_records(self, records: list[T], *, verbatim: bool) -> list[T]:
        identities = [(self._key or identity)(record) for record in records]
        if verbatim:
            pairs = zip(identities, records, strict=True)
            identities = [None if known is None else hash(repr(record)) for known, record in pairs]
        marks = tuple(
            hash(repr(record)) if known is None else known
            for known, record in zip(identities, records, strict=True)
        )
        # After "load more", a page shows the earlier rows again before the new ones.
        shown = len(self._previous) if marks[: len(self._previous)] == self._previous else 0
        if not marks or hash(marks) in self._fingerprints:
            return []
        self._fingerprints.add(hash(marks))
        self._previous = marks
        self._page_size = max(self._page_size, len(marks))
        fresh = []
        earlier = self._identities.intersection(identities) if verbatim else self._identities
        for known, record in zip(identities[shown:], records[shown:], strict=True):
            if known is None or known not in earlier:
                self._identities.add(known)
                fresh.append(record)
            else:
                self._dropped += 1
        return fresh

    def _after_repeated_page(self, *, looks_last: bool) -> None:
        """Some sites answer every page past the end with the last one; others are stuck."""
        self._repeated_pages += 1
        if looks_last:
            self.end = ListEnd.COMPLETE
        elif self._repeated_pages >= limits.REPEATED_PAGES:
            self.stop(f"page {self.pages} only repeats earlier records")

    def _after_empty_page(self, moved: bool, stated: bool, *, led_on: bool) -> None:
        """A site that filters after paging has empty pages in the middle of a list."""
        self._empty_pages += 1
        if moved and self._empty_pages < (limits.EMPTY_PAGES if led_on else limits.GUESSED_EMPTY_PAGES):
            return
        # Some sites hand out cursors for ever, and others repeat the last one to mark the end.
        end = ListEnd.INCOMPLETE if stated else ListEnd.UNSURE if led_on and moved else ListEnd.COMPLETE
        many = self._empty_pages > 1
        self._finish(
            end, f"{self._empty_pages} pages in a row are empty" if many else "its next page is empty"
        )

    def _finish(self, end: ListEnd, cause: str) -> None:
        self.end, self._cause = end, cause
