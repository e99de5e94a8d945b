"""What a crawl tells its caller: pages, failures, and why it ended."""

import asyncio
import sys

import msgspec

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.base import Failure
from seedb.protocol.crawl import Crawl, CrawledPage
from seedb.protocol.read import Reading
from seedb_daemon.core.call import Call
from seedb_daemon.crawl.frontier import Address
from seedb_daemon.crawl.output import OutputFolder, write_page

_DEAD_ENDS = (Code.NOT_FOUND, Code.EMPTY, Code.UNSUPPORTED, Code.DENIED)
_FATAL = (Code.NO_BROWSER, Code.PROFILE, Code.USAGE)


def is_dead_end(error: Error, address: Address) -> bool:
    """True if a link leads to nothing that could be read, so that the list is still whole."""
    return address.depth != 0 and error.code in _DEAD_ENDS


def ends_crawl(error: Error, address: Address, request: Crawl) -> bool:
    """True if no other page would do better."""
    return error.code in _FATAL or (address.depth == 0 and len(request.urls) == 1)


class CrawlReport:
    def __init__(self, request: Crawl, call: Call) -> None:
        self._request, self._call = request, call
        self._out = OutputFolder(call.caller.path(request.out)) if request.out else None
        self.limit = limits.CRAWL_PAGES if request.limit is None else request.limit or sys.maxsize
        self.done = self.disallowed = self._failed = 0
        self.unsafe: set[str] = set()
        self._first_failure: Error | None = None

    async def page(self, url: str, reading: Reading) -> CrawledPage:
        page = CrawledPage(**msgspec.structs.asdict(reading))
        if self._out:
            path = self._out.path_for(url)
            await asyncio.to_thread(write_page, path, reading)
            page.path = str(path)
        self.done += 1
        return page

    def failure(self, error: Error, address: Address) -> Failure:
        harmless = is_dead_end(error, address)
        if not harmless:
            self._failed, self._first_failure = self._failed + 1, self._first_failure or error
        return Failure.of(error, address.url, harmless)

    def conclude(self, *, more: bool, overflowed: bool) -> None:
        """Note what was left out, and raise if the list is short."""
        note = self._call.note
        if self.disallowed:
            note(f"left out {self.disallowed:,} addresses that robots.txt disallows")
        if unsafe := self.unsafe:
            note(f"left out {len(unsafe):,} links that may log out or act, such as {min(unsafe)[:200]}")
        if self._request.limit is None and self.done == self.limit and more:
            note(f"stopped at {self.done} pages, and there may be more: use --limit 0 for all")
        if first := self._first_failure:
            message = f"{self.done:,} pages were read, and {self._failed:,} failed"
            raise Error(Code.INCOMPLETE, f"{message}; the first: {first}", first.hint)
        if overflowed and self.done < self.limit:
            message = f"the site has over {limits.CRAWL_ADDRESSES:,} addresses; {self.done:,} pages were read"
            raise Error(Code.INCOMPLETE, message, "narrow it with --match or --depth")
