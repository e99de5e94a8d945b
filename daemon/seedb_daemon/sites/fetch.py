"""Requests with the browser's login.

One is sent from the site's own page where that can work, so that it looks like the page's own. Where
CORS or a cookie's SameSite rule is in the way, it is sent from a blank document on the target's origin.
"""

import asyncio
import base64
import contextlib
import itertools
import re
from collections.abc import AsyncIterator
from urllib.parse import urlsplit

import msgspec

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.fetch import Fetch, Fetched, TabCookies, TabFetch
from seedb.protocol.sites import Pace
from seedb.web.json_text import is_too_deep
from seedb.web.response import Response, retry_after, too_large
from seedb.web.urls import origin_of, web_address
from seedb_daemon.browsers.cdp import DocumentGone
from seedb_daemon.core.call import Call, handles
from seedb_daemon.sites.responses import Responses
from seedb_daemon.sites.tab_pool import TabPool
from seedb_daemon.tabs.frames import Frames
from seedb_daemon.tabs.tab import Tab, unknown_outcome

_READS = ("GET", "HEAD")
_BROWSERS_OWN = ("cookie", "host", "origin", "referer", "user-agent", "content-length", "accept-encoding")
_HOPS = 5
_marks = itertools.count(1)


class _CannotFetchInPage(Exception):
    """The page could not make the request, which may safely be sent to `url` from that origin."""

    def __init__(self, url: str) -> None:
        self.url = url


@handles(TabFetch)
async def tab_fetch(request: TabFetch, call: Call) -> Response:
    url = request.url
    if request.home or call.caller.settings.tab:
        async with _page(request.home, call) as tab:
            try:
                if tab and _same_site(tab.part(Frames).main.url, url):
                    return await _send(tab, request, url, call, blank=False)
            except _CannotFetchInPage as elsewhere:
                url = elsewhere.url
    if url == request.url:
        async with call.daemon.service(TabPool).borrow(call, url, "blank") as tab:
            try:
                return await _send(tab, request, url, call, blank=True)
            except _CannotFetchInPage as elsewhere:
                url = elsewhere.url
    if _depth(call) == _HOPS:
        raise Error(Code.NETWORK, f"{urlsplit(url).netloc} redirects too many times", "check the address")
    # A redirect is a request of its own, as it may lead to a site with another policy.
    headers = request.headers if origin_of(url) == origin_of(request.url) else {}
    caller = call.caller.having(tab=None, browser=(await call.browser()).name)
    response = await call.run(TabFetch(url=url, verb=request.verb, headers=headers), caller)
    return msgspec.structs.replace(response, redirected=True)


def _depth(call: Call) -> int:
    return 1 + _depth(call.parent) if call.parent and isinstance(call.parent.request, TabFetch) else 0


@contextlib.asynccontextmanager
async def _page(home: str | None, call: Call) -> AsyncIterator[Tab | None]:
    """The caller's tab, or a shared one on the site; None if the site has no page to show."""
    async with contextlib.AsyncExitStack() as stack:
        try:
            pool = call.daemon.service(TabPool)
            tab = await (stack.enter_async_context(pool.borrow(call, home, "shared")) if home else call.tab())
        except Error as error:
            if error.code is not Code.NAVIGATION_FAILED:
                raise
            tab = None
        yield tab


def _same_site(page: str, url: str) -> bool:
    """Whether the page is on the target's host, or beside it under one domain."""
    here, there = urlsplit(page), urlsplit(url)
    ours, theirs = (here.hostname or "").split("."), (there.hostname or "").split(".")
    # Under a country's own second level, such as com.cn or co.uk, a domain has three labels.
    national = re.search(r"\.(ac|com?|edu|gov|net?|org?)\.\w\w$", there.hostname or "")
    labels = 4 if theirs[-1].isdigit() else 3 if national else 2
    return here.scheme == there.scheme and ours[-labels:] == theirs[-labels:]


async def _send(tab: Tab, request: TabFetch, url: str, call: Call, *, blank: bool) -> Response:
    own = tab.part(Responses).own
    mark = f"#seedb-{next(_marks)}"
    marked, body = url.partition("#")[0] + mark, base64.b64encode(request.body).decode()
    own[mark] = world = None
    try:
        with contextlib.suppress(DocumentGone):
            answer = None
            world = await tab.part(Frames).main.world()
            limit = limits.RESPONSE_BYTES
            if request.verb not in _READS:
                call.if_late = unknown_outcome(
                    Error(Code.TIMEOUT, "time ran out"), f"during the {request.verb}"
                )
            answer = await world.call(
                "fetchFromPage", marked, request.verb, request.headers, body, limit, blank
            )
        if answer is None:
            await tab.until(lambda: (seen := own[mark]) and seen.failure, 1)
        seen = own[mark]
    except Error as error:
        if world and request.verb not in _READS and await tab.is_lost():
            raise unknown_outcome(error, f"during the {request.verb}") from error
        raise
    except asyncio.CancelledError:
        if world:
            world.send("abortFetch", marked)
        raise
    finally:
        del own[mark]
    if answer and answer.get("tooLarge"):
        raise too_large(url)
    if answer:
        # The page sees only some headers of another origin's answer.
        answer["headers"] |= seen.headers if seen else {}
        return msgspec.convert(answer, Response)

    failure = (seen and seen.failure) or {}
    cors = failure.get("corsErrorStatus", {}).get("corsError", "")
    moved = seen.url if seen and seen.url != seen.request["url"] else None
    unsent = not moved and ("Preflight" in cors or failure.get("blockedReason") == "csp")
    refused = cors or failure.get("blockedReason") or not failure
    if refused and (unsent or request.verb in _READS) and (moved or not blank):
        raise _CannotFetchInPage(moved or url)
    host = urlsplit(url).netloc
    if refused and request.verb not in _READS:
        message = (
            f"the {request.verb} to {host} may have been carried out, but the page cannot read its answer"
        )
        raise Error(
            Code.NETWORK, message, f"check before repeating it; send it from seedb.tab({origin_of(url)!r})"
        )
    cause = cors or failure.get("errorText", "the browser refused it")
    raise Error(
        Code.NETWORK, f"the request to {host} failed: {cause}", "check the connection and the address"
    )


@handles(TabCookies)
async def cookies(request: TabCookies, call: Call) -> dict[str, str]:
    async with _page(request.home, call) as tab:
        if not tab:
            raise Error(Code.NETWORK, f"cannot load {request.home}", "check the connection and the address")
        found = await tab.session.send("Network.getCookies", urls=[request.url])
    return {cookie["name"]: cookie["value"] for cookie in found["cookies"]}


@handles(Fetch)
async def fetch(request: Fetch, call: Call) -> Fetched:
    url = web_address(request.url)
    verb = (request.verb or ("GET" if request.data is None else "POST")).upper()
    sent = TabFetch(url=url, verb=verb, headers=_headers(request), body=(request.data or "").encode())
    for attempt in range(limits.RETRIES + 1):
        await call.run(Pace(site=url))
        response = await call.run(sent)
        wait = retry_after(response, attempt)
        if wait is None:
            break
        await call.run(Pace(site=url, hold=wait))
        if verb not in _READS or wait > limits.RETRY_SECONDS:
            break
    response.check()
    if b"\0" in response.content[:1024] and "utf-16" not in response.headers.get("content-type", "").lower():
        raise Error(
            Code.UNSUPPORTED, f"{url} answered {response.status} with a binary file", "use: seedb download"
        )
    body = text = response.text
    with contextlib.suppress(Error):
        body = text if is_too_deep(parsed := response.parsed()) else parsed
    return Fetched(url=response.url, status=response.status, headers=response.headers, body=body, text=text)


def _headers(request: Fetch) -> dict[str, str]:
    headers = {}
    if request.data is not None:
        is_json = request.data.lstrip().startswith(("{", "["))
        headers["content-type"] = "application/json" if is_json else "application/x-www-form-urlencoded"
    for line in request.header:
        name, colon, value = line.partition(":")
        name = name.strip().lower()
        if not colon or not name:
            raise Error(Code.USAGE, f"{line!r} is not a header", "write it as -H 'Name: value'")
        if name in _BROWSERS_OWN or name.startswith("sec-"):
            raise Error(Code.BAD_VALUE, f"the browser sets the {name} header itself", "leave it out")
        headers[name] = value.strip()
    return headers
