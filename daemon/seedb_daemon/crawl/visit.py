"""One page of a crawl: fetched with the browser's login, or loaded in a tab."""

import contextlib
from urllib.parse import urlsplit

from seedb.common import limits
from seedb.protocol.crawl import Visited, VisitPage
from seedb.protocol.fetch import TabFetch
from seedb.protocol.read import Read
from seedb.web.response import Response, retry_after
from seedb_daemon.core.call import Call, handles
from seedb_daemon.extract.document import Source, check_size
from seedb_daemon.extract.media import download_hint, format_of, unreadable
from seedb_daemon.read.loader import load_in_background
from seedb_daemon.read.workers import Extractors
from seedb_daemon.sites.rate_limit import RateLimiter


@handles(VisitPage)
async def visit(request: VisitPage, call: Call) -> Visited:
    if request.render:
        await _wait_turn(request.url, request.delay, call)
        source = await load_in_background(request.url, call, limits.READ_SCROLLS)
    else:
        source = _source_of(await fetch_politely(request.url, request.delay, call))
    source.crawled = True
    # Waiting for a free worker is no fault of this page's.
    call.allow(call.timeout or 0)
    with contextlib.ExitStack() as waiting:
        waiting.enter_context(call.off_the_clock())
        extractors = call.daemon.service(Extractors)
        document, page = await extractors.run(source, Read(url=request.url, budget=0), waiting.close)
    return Visited(url=source.url, page=page, links=document.links, scripts=document.scripts)


async def fetch_politely(url: str, delay: float, call: Call) -> Response:
    """A GET at the host's pace. If the site says to wait, every caller waits, and it is tried again."""
    for attempt in range(limits.RETRIES + 1):
        await _wait_turn(url, delay, call)
        response = await call.run(TabFetch(url=url))
        wait = retry_after(response, attempt)
        if wait is None or wait > limits.RETRY_SECONDS:
            break
        await call.daemon.service(RateLimiter).hold(_host(url), wait, call.caller)
    return response


async def _wait_turn(url: str, delay: float, call: Call) -> None:
    with call.off_the_clock():
        await call.daemon.service(RateLimiter).turn(_host(url), delay, call.caller)


def _host(url: str) -> str:
    return urlsplit(url).hostname or ""


def _source_of(response: Response) -> Source:
    kind = response.check().headers.get("content-type", "")
    if not format_of(kind, response.url):
        raise unreadable(response.url, kind.partition(";")[0])
    check_size(len(response.content), response.url, download_hint(response.url))
    return Source(response.url, response.content, kind, response.status)
