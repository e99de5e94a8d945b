"""Visits a crawl's addresses under each site's robots.txt, and offers their links to the frontier."""

import asyncio

from seedb.common.errors import Code, Error
from seedb.protocol.crawl import Crawl, Visited
from seedb.web.urls import origin_of, web_address
from seedb_daemon.core.call import Call
from seedb_daemon.crawl.frontier import Address, Frontier
from seedb_daemon.crawl.page_loader import PageLoader
from seedb_daemon.crawl.robots import Robots


class Visitor:
    def __init__(self, request: Crawl, call: Call) -> None:
        self._request, self._call = request, call
        self.frontier = Frontier(request.match, request.depth)
        self._loader = PageLoader(request.render, self.frontier, call)
        self._robots: dict[str, asyncio.Task[Robots]] = {}
        for url in map(web_address, request.urls):
            self.frontier.start_at(url.partition("#")[0])

    async def visit(self, address: Address, browser: str | None) -> Visited | None:
        """None if robots.txt disallows it."""
        robots = await self._robots_of(origin_of(address.url))
        if robots.allows(address.url):
            return await self._loader.visit(
                address.url, robots.delay, self._call.caller.having(browser=browser)
            )
        if address.depth == 0:
            raise Error(
                Code.BLOCKED, f"robots.txt disallows {address.url}", "use --no-robots if the user may"
            )
        return None

    def follow(self, visited: Visited, address: Address) -> None:
        for url, text, nofollow in visited.links:
            if not nofollow or self._request.no_robots:
                self.frontier.offer(url, text, None if address.depth is None else address.depth + 1)

    async def read_sitemaps(self, origin: str) -> None:
        for url in await (await self._robots_of(origin)).sitemap_pages(self._call):
            self.frontier.offer(url.partition("#")[0], "", None)

    async def close(self) -> None:
        for unfinished in self._robots.values():
            unfinished.cancel()
        await asyncio.gather(*self._robots.values(), return_exceptions=True)

    async def _robots_of(self, origin: str) -> Robots:
        if origin not in self._robots:
            fetching = Robots.fetch(
                origin, self._request.delay, self._call, heeded=not self._request.no_robots
            )
            self._robots[origin] = asyncio.create_task(fetching)
        task = self._robots[origin]
        try:
            return await asyncio.shield(task)
        except Error:
            # The fault may pass, so it is not the answer for all the site's pages.
            if self._robots.get(origin) is task:
                del self._robots[origin]
            raise
