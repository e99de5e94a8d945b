"""Answers a tab's requests from a HAR, so that none reaches the network."""

from seedb.web.har import Har
from seedb_daemon.browsers.cdp import Json
from seedb_daemon.network.routes import RouteAnswer, Routes
from seedb_daemon.tabs.tab import Tab

# A HAR's bodies are decoded already, and its cookies must not replace the user's.
_LEFT_OUT = (
    "content-encoding",
    "content-length",
    "set-cookie",
    "clear-site-data",
    "access-control-allow",
    ":",
)


async def answer_from(har: Har, tab: Tab) -> None:
    def answer(event: Json) -> RouteAnswer | None:
        request = event["request"]
        found = har.closest(request["method"], request["url"], request.get("postData", "").encode())
        if not found:
            return RouteAnswer(content=b"<!doctype html>") if event["resourceType"] == "Document" else None
        response = found.response
        headers = {name: value for name, value in response.headers.items() if not name.startswith(_LEFT_OUT)}
        return RouteAnswer(response.status, headers, response.content)

    routes = tab.part(Routes)
    routes.fallback = answer
    await routes.update()
