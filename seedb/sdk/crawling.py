"""`crawl`: the pages of a site, as they are read."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Literal, TypedDict, Unpack

from seedb.client import calls
from seedb.common.errors import Code, Error
from seedb.protocol.crawl import Crawl, CrawledPage
from seedb.sdk import context


class CrawlOptions(TypedDict, total=False):
    match: str
    depth: int
    limit: int
    out: str
    concurrency: int
    delay: float
    render: Literal["auto", "always", "never"]
    no_robots: bool
    job: str


async def crawl(*urls: str, **options: Unpack[CrawlOptions]) -> AsyncGenerator[CrawledPage, None]:
    """Each page under these addresses, as `seedb crawl` gives it. If any failed, it ends in `INCOMPLETE`."""
    now = context.current()
    if now.har or now.recorder:
        raise Error(Code.UNSUPPORTED, "a crawl cannot be recorded or replayed", "mark it `@test skip`")
    async with aclosing(calls.records(Crawl(urls=list(urls), **options), now.as_caller())) as pages:
        async for page in pages:
            yield page
