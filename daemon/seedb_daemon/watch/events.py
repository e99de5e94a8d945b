"""`events`: streams what happens, as far as the policy lets the caller see it."""

import asyncio
from collections.abc import AsyncIterator

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.watching import Events, LiveEvent
from seedb_daemon.core.call import Call, handles
from seedb_daemon.guard import pages
from seedb_daemon.guard.gate import Gate
from seedb_daemon.guard.rules import sites_of


@handles(Events)
async def events(request: Events, call: Call) -> AsyncIterator[LiveEvent]:
    # None stands where events were lost.
    unread: asyncio.Queue[LiveEvent | None] = asyncio.Queue()

    def take(event: LiveEvent) -> None:
        is_wanted = not request.kind or event.kind in request.kind
        if is_wanted and unread.qsize() <= limits.UNREAD_EVENTS and _may_see(event, call):
            unread.put_nowait(event if unread.qsize() < limits.UNREAD_EVENTS else None)

    with call.daemon.events.listening(take):
        call.note("listening" if request.limit else "listening; Ctrl-C ends it")
        count = 0
        while event := await unread.get():
            yield event
            if (count := count + 1) == request.limit:
                return
    message = f"the reader fell {limits.UNREAD_EVENTS:,} events behind, so later ones were lost"
    raise Error(Code.INCOMPLETE, message, "read faster, or ask for fewer with --kind")


def _may_see(event: LiveEvent, call: Call) -> bool:
    """Judged as it happens, since its tab may be on another site by the time that it is read."""
    if call.caller.only_browser and event.browser != call.caller.only_browser:
        return False
    tab = call.daemon.tabs.all.get(event.tab or "")
    # One that names no page, such as a tab's closing, tells nothing of a site.
    sites = sites_of(event.url or "") + (
        pages.sites_of_tab(tab) if tab and (event.url or event.details) else []
    )
    return Gate.of(call).may_show(event.url, sites)
