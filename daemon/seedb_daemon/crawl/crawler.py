"""Runs one crawl: visits the frontier's addresses side by side, and says why it ended."""

import asyncio
import sys
from collections.abc import AsyncGenerator

import msgspec

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.base import Failure, Note, Progress
from seedb.protocol.crawl import Crawl, CrawledPage, Visited
from seedb.web.urls import origin_of, web_address
from seedb_daemon.core.call import Call
from seedb_daemon.crawl.frontier import Address, Frontier, normalized
from seedb_daemon.crawl.output import OutputFolder, write_page
from seedb_daemon.crawl.page_loader import PageLoader
from seedb_daemon.crawl.robots import Robots

Item = CrawledPage | Failure | Note | Progress
# A link that ends so leads to nothing that could be read, so the list is still whole.
_DEAD_ENDS = (Code.NOT_FOUND, Code.EMPTY, Code.UNSUPPORTED, Code.DENIED)
# No other page would do better.
_FATAL = (Code.NO_BROWSER, Code.PROFILE, Code.USAGE)


class Crawler:
    def __init__(self, request: Crawl, call: Call) -> None:
        self._request, self._call = request, call
        self._frontier = Frontier(request.match, request.depth)
        self._loader = PageLoader(request.render, self._frontier, call)
        self._out = OutputFolder(call.caller.path(request.out)) if request.out else None
        self._limit = limits.CRAWL_PAGES if request.limit is None else request.limit or sys.maxsize
        self._robots: dict[str, asyncio.Task[Robots]] = {}
        self._running: dict[asyncio.Task[Visited | None], Address] = {}
        self._unread_sitemaps: list[str] = []
        self._failures: list[Error] = []
        self._done = self._disallowed = 0
        for url in map(web_address, request.urls):
            self._frontier.start_at(url.partition("#")[0])

    async def run(self) -> AsyncGenerator[Item, None]:
        try:
            while self._done < self._limit:
                self._start_visits()
                if self._running:
                    for task in (await asyncio.wait(self._running, return_when=asyncio.FIRST_COMPLETED))[0]:
                        if item := await self._outcome(task, self._running.pop(task)):
                            yield item
                    known = self._done + len(self._running) + len(self._frontier.waiting)
                    yield Progress(self._done, min(known, self._limit), "crawl")
                elif not self._unread_sitemaps:
                    break
                elif failure := await self._read_sitemaps(self._unread_sitemaps.pop()):
                    yield failure
        finally:
            tasks = [*self._running, *self._robots.values()]
            for unfinished in tasks:
                unfinished.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        for text in self._remarks():
            yield Note(text)
        self._raise_if_short()

    def _start_visits(self) -> None:
        waiting, running = self._frontier.waiting, self._running
        while waiting and len(running) < min(self._request.concurrency, self._limit - self._done):
            # With --depth a page must be found by its shortest way, so one level ends before the next begins.
            if self._request.depth is not None and any(
                one.depth != waiting[0].depth for one in running.values()
            ):
                return
            address = waiting.popleft()
            running[asyncio.create_task(self._visit(address))] = address

    async def _visit(self, address: Address) -> Visited | None:
        robots = await self._robots_of(origin_of(address.url))
        if robots.allows(address.url):
            return await self._loader.visit(address.url, robots.delay)
        if address.depth == 0:
            raise Error(
                Code.BLOCKED, f"robots.txt disallows {address.url}", "use --no-robots if the user may"
            )
        self._disallowed += 1
        return None

    async def _robots_of(self, origin: str) -> Robots:
        if origin not in self._robots:
            fetching = Robots.fetch(
                origin, self._request.delay, self._call, heeded=not self._request.no_robots
            )
            self._robots[origin] = asyncio.create_task(fetching)
        return await asyncio.shield(self._robots[origin])

    async def _outcome(
        self, task: asyncio.Task[Visited | None], address: Address
    ) -> CrawledPage | Failure | None:
        try:
            visited = task.result()
        except Error as error:
            return self._failure(error, address)
        if not visited or not self._is_wanted(visited.url, address):
            return None
        for url, text, nofollow in visited.links:
            if not nofollow or self._request.no_robots:
                self._frontier.offer(url, text, None if address.depth is None else address.depth + 1)
        page = CrawledPage(**msgspec.structs.asdict(visited.page))
        if self._out:
            path = self._out.path_for(visited.url)
            await asyncio.to_thread(write_page, path, visited.page)
            page.path = str(path)
        self._done += 1
        return page

    def _is_wanted(self, landed: str, address: Address) -> bool:
        """False if a redirect led out of the crawl, or to a page that it has. A start may lead anywhere."""
        if address.depth == 0:
            self._frontier.widen(landed)
            if self._request.depth is None and origin_of(landed) not in self._unread_sitemaps:
                self._unread_sitemaps.append(origin_of(landed))
        if normalized(landed) == normalized(address.url):
            return True
        return (address.depth == 0 or self._frontier.covers(landed)) and self._frontier.claim(landed)

    def _failure(self, error: Error, address: Address) -> Failure:
        if error.code in _FATAL or (address.depth == 0 and len(self._request.urls) == 1):
            raise error
        harmless = address.depth != 0 and error.code in _DEAD_ENDS
        if not harmless:
            self._failures.append(error)
        return Failure.of(error, address.url, harmless)

    async def _read_sitemaps(self, origin: str) -> Failure | None:
        """Done last, so that a limit keeps the pages nearest to the start."""
        try:
            for url in await (await self._robots_of(origin)).sitemap_pages(self._call):
                self._frontier.offer(url.partition("#")[0], "", None)
        except Error as error:
            return self._failure(error, Address(f"the sitemaps of {origin}", None))
        return None

    def _remarks(self) -> list[str]:
        remarks = []
        if self._disallowed:
            remarks.append(f"left out {self._disallowed:,} addresses that robots.txt disallows")
        if unsafe := self._frontier.unsafe:
            remarks.append(
                f"left out {len(unsafe):,} links that may log out or act, such as {min(unsafe)[:200]}"
            )
        if (
            self._request.limit is None
            and self._done == self._limit
            and (self._frontier.waiting or self._unread_sitemaps)
        ):
            remarks.append(f"stopped at {self._done} pages, and there may be more: use --limit 0 for all")
        return remarks

    def _raise_if_short(self) -> None:
        if self._failures:
            first = self._failures[0]
            message = f"{self._done:,} pages were read, and {len(self._failures):,} failed"
            raise Error(Code.INCOMPLETE, f"{message}; the first: {first}", first.hint)
        if self._frontier.overflowed and self._done < self._limit:
            message = (
                f"the site has over {limits.CRAWL_ADDRESSES:,} addresses; {self._done:,} pages were read"
            )
            raise Error(Code.INCOMPLETE, message, "narrow it with --match or --depth")
