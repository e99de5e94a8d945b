"""`crawl` as a job. The store knows each address once; the frontier here only judges links."""

from collections.abc import AsyncIterator
from urllib.parse import urlsplit

import msgspec

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.crawl import Crawl, Visited
from seedb.protocol.read import Reading
from seedb.web.urls import origin_of
from seedb_daemon.core.call import Call
from seedb_daemon.crawl.frontier import Address, normalized
from seedb_daemon.crawl.report import CrawlReport, ends_crawl, is_dead_end
from seedb_daemon.crawl.visitor import Visitor
from seedb_daemon.guard.gate import Gate
from seedb_daemon.guard.rules import sites_of
from seedb_daemon.jobs.items import FinishedItem, Input, Item, NewItem, Outcome, Output, Spec, State, digest
from seedb_daemon.jobs.kinds.work import BeforeWriting, Work, spec_of
from seedb_daemon.read.workers import Extractors

_DISALLOWED, _UNSAFE = "disallowed", "unsafe"


class CrawlWork(Work):
    ordered = False

    def __init__(self, request: Crawl, call: Call) -> None:
        super().__init__(call, request.concurrency)
        self._request, self._visitor, self._report = (
            request,
            Visitor(request, call),
            CrawlReport(request, call),
        )
        self._frontier = self._visitor.frontier
        self._starts = self._found("")
        self._unsafe: set[str] = set()
        self.most = limits.CRAWL_PAGES if request.limit is None else request.limit or None

    async def start(self) -> Spec:
        request, starts = self._request, [item.input.value for item in self._starts]
        if any(urlsplit(url).password for url in starts):
            message = "a job stores its addresses, and one holds a password"
            raise Error(Code.BAD_VALUE, message, "log in with the browser, and leave it out")
        # A denied link is only left out, so a worker that may not read the site would drop its pages.
        Gate.of(self.call).refuse_denied(site for url in starts for site in sites_of(url))
        identity = [
            sorted(item.key for item in self._starts),
            request.match,
            request.depth,
            request.no_robots,
        ]
        return spec_of(msgspec.structs.replace(request, out=None), f"crawl {' '.join(starts)}", identity)

    async def inputs(self) -> AsyncIterator[NewItem]:
        for item in self._starts:
            yield item

    async def run(self, item: Item, browser: str | None, before_writing: BeforeWriting) -> Outcome:
        address, details = _address(item), item.input.details
        if details.get("unsafe"):
            return Outcome(State.SKIPPED, Output(reason=_UNSAFE))
        if scope := details.get("scope", ""):
            self._frontier.widen(scope)
        await self.call.daemon.service(Extractors).warm()
        try:
            if details.get("sitemaps"):
                await self._visitor.read_sitemaps(item.input.value)
                return Outcome(State.AUXILIARY, found=self._found(scope))
            visited = await self._visitor.visit(address, browser)
        except Error as error:
            return Outcome.of_error(State.SKIPPED if is_dead_end(error, address) else State.FAILED, error)
        if not visited:
            return Outcome(State.SKIPPED, Output(reason=_DISALLOWED))
        return self._outcome(visited, address, scope)

    def _outcome(self, visited: Visited, address: Address, scope: str) -> Outcome:
        alias = _key(visited.url) if _key(visited.url) != _key(address.url) else None
        sitemaps = []
        if address.depth == 0:
            self._frontier.widen(scope := visited.url)
            if self._request.depth is None:
                # At a higher level, so that a limit keeps the pages nearest to the start.
                given = Input(origin_of(scope), {"sitemaps": True, "scope": scope})
                sitemaps = [NewItem(digest(["sitemaps", normalized(scope)]), given, level=1)]
        elif alias and not self._frontier.covers(visited.url):
            return Outcome(State.AUXILIARY)
        self._visitor.follow(visited, address)
        return Outcome(State.DONE, Output([visited.page]), [*self._found(scope), *sitemaps], alias)

    def _found(self, scope: str) -> list[NewItem]:
        """Takes what the frontier has gathered. `scope` is where the start that led to it has landed."""
        frontier, found = self._frontier, []
        while frontier.waiting:
            url, depth = frontier.waiting.popleft()
            level = depth or 0 if self._request.depth is not None else 0
            found.append(NewItem(_key(url), Input(url, {"depth": depth, "scope": scope}), level))
        if scope:
            for url in sorted(frontier.unsafe - self._unsafe):
                self._unsafe.add(url)
                found.append(NewItem(_key(url), Input(url, {"unsafe": True})))
        return found

    def ends_with(self, item: Item, error: Error) -> bool:
        return ends_crawl(error, _address(item), self._request)

    async def report(self, item: FinishedItem) -> None:
        report, output = self._report, item.output
        if output.error:
            await self.call.emit(report.failure(Error(**output.error), _address(item)))
        elif output.reason == _DISALLOWED:
            report.disallowed += 1
        elif output.reason == _UNSAFE:
            report.unsafe.add(item.input.value)
        elif output.records and report.done < report.limit:
            page = msgspec.convert(output.records[0], Reading)
            if self.call.gate.passes(page):
                await self.call.emit(await report.page(page.url, page))

    def conclude(self, added: int, unvisited: int) -> None:
        more = unvisited > 0
        self._report.conclude(more=more, overflowed=self._frontier.overflowed or added >= limits.JOB_ITEMS)

    async def close(self) -> None:
        await self._visitor.close()


def _key(url: str) -> str:
    return digest(normalized(url))


def _address(item: Item) -> Address:
    value, details = item.input.value, item.input.details
    return Address(f"the sitemaps of {value}" if details.get("sitemaps") else value, details.get("depth"))
