"""Runs one crawl that is no job: visits the frontier's addresses side by side."""

import asyncio
from collections.abc import AsyncGenerator

from seedb.common.errors import Error
from seedb.protocol.base import Failure, Progress
from seedb.protocol.crawl import Crawl, CrawledPage, Visited
from seedb.web.urls import origin_of
from seedb_daemon.core.browser_pool import BrowserPool
from seedb_daemon.core.call import Call
from seedb_daemon.crawl.frontier import Address, normalized
from seedb_daemon.crawl.report import CrawlReport, ends_crawl
from seedb_daemon.crawl.visitor import Visitor


class Crawler:
    def __init__(self, request: Crawl, call: Call) -> None:
        self._request = request
        self._visitor, self._report = Visitor(request, call), CrawlReport(request, call)
        self._frontier = self._visitor.frontier
        self._browsers = BrowserPool(call, request.concurrency)
        self._running: dict[asyncio.Task[Visited | None], Address] = {}
        self._unread_sitemaps: list[str] = []

    async def run(self) -> AsyncGenerator[CrawledPage | Failure | Progress, None]:
        report, frontier = self._report, self._frontier
        await self._browsers.open()
        try:
            while report.done < report.limit:
                self._start_visits()
                if self._running:
                    for task in (await asyncio.wait(self._running, return_when=asyncio.FIRST_COMPLETED))[0]:
                        if item := await self._outcome(task, self._running.pop(task)):
                            yield item
                    known = report.done + len(self._running) + len(frontier.waiting)
                    yield Progress(report.done, min(known, report.limit), "crawl")
                elif not self._unread_sitemaps:
                    break
                elif failure := await self._read_sitemaps(self._unread_sitemaps.pop()):
                    yield failure
        finally:
            for unfinished in self._running:
                unfinished.cancel()
            await asyncio.gather(*self._running, self._visitor.close(), return_exceptions=True)
        report.unsafe = frontier.unsafe
        report.conclude(more=bool(frontier.waiting or self._unread_sitemaps), overflowed=frontier.overflowed)

    def _start_visits(self) -> None:
        waiting, running = self._frontier.waiting, self._running
        while waiting and len(running) < min(self._browsers.slots, self._report.limit - self._report.done):
            # With --depth a page must be found by its shortest way, so one level ends before the next begins.
            if self._request.depth is not None and any(
                one.depth != waiting[0].depth for one in running.values()
            ):
                return
            address = waiting.popleft()
            running[asyncio.create_task(self._visit(address))] = address

    async def _visit(self, address: Address) -> Visited | None:
        async with self._browsers.take() as browser:
            return await self._visitor.visit(address, browser)

    async def _outcome(
        self, task: asyncio.Task[Visited | None], address: Address
    ) -> CrawledPage | Failure | None:
        try:
            visited = task.result()
        except Error as error:
            return self._failure(error, address)
        self._report.disallowed += not visited
        if not visited or not self._is_wanted(visited.url, address):
            return None
        self._visitor.follow(visited, address)
        return await self._report.page(visited.url, visited.page)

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
        if ends_crawl(error, address, self._request):
            raise error
        return self._report.failure(error, address)

    async def _read_sitemaps(self, origin: str) -> Failure | None:
        """Done last, so that a limit keeps the pages nearest to the start."""
        try:
            await self._visitor.read_sitemaps(origin)
        except Error as error:
            return self._failure(error, Address(f"the sitemaps of {origin}", None))
        return None
