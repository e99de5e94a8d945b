"""Serializing what a tab shows as HTML, with its frames in place."""

import asyncio
import html
import re

from seedb.common.limits import READ_BYTES, READ_DEPTH, READ_ELEMENTS
from seedb.web.statuses import check_status
from seedb_daemon.browsers.cdp import DocumentGone
from seedb_daemon.core.call import Call
from seedb_daemon.extract.document import Source, check_size
from seedb_daemon.interact.lazy_content import load_by_scrolling
from seedb_daemon.interact.navigation import failed
from seedb_daemon.read.whole_content import whole_content
from seedb_daemon.tabs.frames import Frame, Frames
from seedb_daemon.tabs.model.uncover import uncover
from seedb_daemon.tabs.requests import Requests
from seedb_daemon.tabs.settle import is_partial, settle
from seedb_daemon.tabs.tab import Tab

# How long a page that shows only a placeholder is given.
_PLACEHOLDER_SECONDS = 5.0
_LIMITS = {"depth": READ_DEPTH, "elements": READ_ELEMENTS, "characters": READ_BYTES}
_FRAME = re.compile(r"<seedb-frame (\w+)>")


async def capture(tab: Tab, call: Call, *, just_loaded: bool, scrolls: int) -> Source:
    """The tab's top document as HTML, or as its text if it is of another type."""
    loop = asyncio.get_running_loop()
    deadline = loop.time() + min(_PLACEHOLDER_SECONDS, call.remaining / 2)
    while True:
        frame = tab.part(Frames).main
        if frame.unreachable:
            sent = tab.part(Requests).documents.get(frame.id)
            check_status((sent and sent.status) or 0, frame.unreachable)
            raise failed(frame.unreachable, (sent and sent.failure) or "the tab shows an error page")
        try:
            if await frame.call("waitForContent", max(0, deadline - loop.time()) * 1000, just_loaded):
                await settle(tab)
            shown = await frame.call("documentInfo")
            text, cut_short = shown["text"], False
            if text is None:
                cut_short = await load_by_scrolling(frame, call, scrolls)
                async with whole_content(tab, call, scrolls) as lacks_rows:
                    text, cut_short = await _frame_html(frame), cut_short or lacks_rows
            break
        except DocumentGone:
            await settle(tab)
    body = text.encode(errors="replace")
    check_size(len(body), "the page", "take one part of it: seedb get text TARGET")
    kind, status = f"{shown['type']}; charset=utf-8", shown["status"] or 200
    return Source(frame.url, body, kind, status, rendered=True, partial=cut_short or is_partial(tab))


async def _frame_html(frame: Frame) -> str:
    if not frame.parent or frame.parent.session is not frame.session:
        await uncover(frame)
    pieces = _FRAME.split(await frame.call("visibleHtml", _LIMITS, not frame.parent))
    frames = frame.tab.part(Frames).by_id
    pieces[1::2] = await asyncio.gather(*(_child_frame_html(frames.get(id)) for id in pieces[1::2]))
    return "".join(pieces)


async def _child_frame_html(frame: Frame | None) -> str:
    if not frame or frame.unreachable or frame.hidden():
        return ""
    try:
        async with frame.briefly():
            if (await frame.call("documentInfo"))["type"] == "application/pdf":
                return f'<p embedded-pdf="{html.escape(frame.url)}"></p>'
            return await _frame_html(frame)
    except (TimeoutError, DocumentGone):
        return "<p>(A frame here did not answer.)</p>"
