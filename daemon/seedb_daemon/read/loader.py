"""Loading an address for `read`: a page renders, and anything else is taken before Chrome can download it."""

import asyncio
import contextlib
import os
from urllib.parse import urlsplit

from seedb.common.errors import Code, Error
from seedb.web.statuses import check_status
from seedb_daemon.browsers.cdp import Json, Session
from seedb_daemon.core.call import Call
from seedb_daemon.extract.document import Source, check_size
from seedb_daemon.extract.media import download_hint, format_of, unreadable
from seedb_daemon.interact.navigation import navigate
from seedb_daemon.read.live import capture
from seedb_daemon.tabs import intercepted
from seedb_daemon.tabs.frames import Frames
from seedb_daemon.tabs.settle import settle
from seedb_daemon.tabs.tab import Tab
from seedb_daemon.util.tasks import spawn

_FORWARDER_BYTES = 1000


async def load_in_background(url: str, call: Call, scrolls: int = 0) -> Source:
    """Load the address in a temporary background tab."""
    if url.startswith("file:"):
        from urllib.request import url2pathname  # Slow to import.

        # Chrome would load all of it first. One that is missing is left for Chrome to report.
        with contextlib.suppress(OSError, ValueError):
            check_size(os.path.getsize(url2pathname(urlsplit(url).path)), url, "save a smaller part of it")
    tabs = call.daemon.tabs
    async with tabs.temporary(await call.browser()) as tab:
        try:
            return await _load(await call.use(tab), url, call, scrolls)
        finally:
            for popup in [one for one in tabs.all.values() if one.opener is tab]:
                spawn(tabs.close(popup))


async def _load(tab: Tab, url: str, call: Call, scrolls: int) -> Source:
    taken: list[asyncio.Task[Source]] = []
    statuses: list[int | None] = []

    def paused(event: Json, session: Session) -> None:
        statuses.append(event.get("responseStatusCode"))
        if _is_for_chrome(event):
            session.send("Fetch.continueRequest", requestId=event["requestId"])
        elif event.get("frameId") == tab.part(Frames).main.id:
            taken.append(spawn(_take(event, session)))
        else:
            session.send("Fetch.failRequest", requestId=event["requestId"], errorReason="Aborted")

    # This lasts until the tab closes, since a page may start a download at any time.
    tab.on("Fetch.requestPaused", paused)
    await tab.session.send("Fetch.enable", patterns=intercepted.DOCUMENT_RESPONSES)
    try:
        shown = await navigate(tab, url, call)
    except Error as error:
        if "ERR_INVALID_AUTH_CREDENTIALS" in error.message:
            check_status(401, url)
        raise
    if not shown:
        if taken:
            return await taken[0]
        if statuses[-1:] not in ([204], [205]):
            # For example, the renderer process died.
            raise Error(Code.NAVIGATION_FAILED, f"the browser broke off loading {url}", "read it again")
        raise Error(Code.EMPTY, f"{url} gave no page to read", download_hint(url))
    await settle(tab)
    page = await capture(tab, call, just_loaded=True, scrolls=scrolls)
    # If the page only redirects to a document, read the document.
    if taken and len(page.body) < _FORWARDER_BYTES:
        with contextlib.suppress(Error):
            return await taken[0]
    return page


def _is_for_chrome(event: Json) -> bool:
    """True for a response that Chrome should handle: a failure, a redirect or a page."""
    if intercepted.is_failure_or_redirect(event):
        return True
    headers = intercepted.headers_of(event)
    attached = headers.get("content-disposition", "").lower().startswith("attachment")
    return format_of(headers.get("content-type", ""), "") == "html" and not attached


async def _take(event: Json, session: Session) -> Source:
    headers, url, status = intercepted.headers_of(event), event["request"]["url"], event["responseStatusCode"]
    content_type, length = headers.get("content-type", ""), headers.get("content-length", "")
    size = int(length) if length.isdecimal() else 0
    try:
        if not format_of(content_type, url) and not content_type.endswith("/octet-stream"):
            check_status(status, url)
            raise unreadable(url, content_type.partition(";")[0] + (f" ({size:,} bytes)" if size else ""))
        check_size(size, url, download_hint(url))
        body = bytearray()
        async for piece in intercepted.body_pieces(event, session):
            body += piece
            check_size(len(body), url, download_hint(url))
        return Source(url, bytes(body), content_type, status)
    finally:
        session.send("Fetch.failRequest", requestId=event["requestId"], errorReason="Aborted")
