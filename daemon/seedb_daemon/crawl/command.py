"""The handler of `crawl`."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Any

from seedb.protocol.crawl import Crawl
from seedb_daemon.core.call import Call, handles
from seedb_daemon.read.workers import Extractors


@handles(Crawl)
async def crawl(request: Crawl, call: Call) -> AsyncIterator[Any]:
    # Its libraries are slow to load, and few daemons need them.
    from seedb_daemon.crawl.crawler import Crawler

    crawler = Crawler(request, call)
    await call.daemon.service(Extractors).warm()
    async with aclosing(crawler.run()) as items:
        async for item in items:
            yield item
