"""Reads and writes localStorage for a Playwright storage state, with no request to the site."""

from seedb_daemon.browsers.cdp import Json
from seedb_daemon.cookies.formats import Storage
from seedb_daemon.core.call import Call
from seedb_daemon.interact.navigation import navigate
from seedb_daemon.tabs.frames import Frames


async def exchange(storage: Storage, call: Call) -> Storage:
    """Set these items, and give all that each origin then holds."""
    if not storage:
        return {}
    held = {}
    async with call.daemon.tabs.temporary(await call.browser()) as tab:
        session = (await call.use(tab)).session

        def answer_blank(event: Json) -> None:
            page = {"responseHeaders": [{"name": "Content-Type", "value": "text/html"}], "body": ""}
            session.send("Fetch.fulfillRequest", requestId=event["requestId"], responseCode=200, **page)

        session.on("Fetch.requestPaused", answer_blank)
        await session.send("Network.setBypassServiceWorker", bypass=True)
        await session.send("Fetch.enable")
        for origin, items in storage.items():
            await navigate(tab, f"{origin}/", call)
            held[origin] = dict(await tab.part(Frames).main.call("mergeLocalStorage", list(items.items())))
    return {origin: items for origin, items in held.items() if items}
