"""Answers a tab's requests from a HAR, so that none reaches the network."""

import base64
from collections.abc import Awaitable
from typing import Any

from seedb.sdk.har import Har
from seedb.sdk.response import Response
from seedb_daemon.browsers.cdp import Json, Session
from seedb_daemon.page.tab import Part, Tab

# A HAR's bodies are decoded already, and its cookies must not replace the user's.
_LEFT_OUT = (
    "content-encoding",
    "content-length",
    "set-cookie",
    "clear-site-data",
    "access-control-allow",
    ":",
)


class Offline(Part):
    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self._har: Har | None = None
        tab.on("Fetch.requestPaused", self._answer)

    async def answer_from(self, har: Har) -> None:
        self._har = har
        for reply in self.prepare(self.tab.session):
            await reply

    def prepare(self, session: Session) -> list[Awaitable[Any]]:
        if not self._har:
            return []
        return [
            session.send("Fetch.enable"),
            session.send("Network.setBypassServiceWorker", bypass=True),
            session.send("Network.setCacheDisabled", cacheDisabled=True),
        ]

    def _answer(self, event: Json, session: Session) -> None:
        if not self._har:
            return
        request = event["request"]
        found = self._har.closest(request["method"], request["url"], request.get("postData", "").encode())
        if found:
            response = found.response
        elif event["resourceType"] == "Document" or request["method"] == "OPTIONS":
            response = Response(
                url=request["url"], headers={"content-type": "text/html"}, content=b"<!doctype html>"
            )
        else:
            session.send(
                "Fetch.failRequest", requestId=event["requestId"], errorReason="InternetDisconnected"
            )
            return
        asked = {name.lower(): value for name, value in request["headers"].items()}
        headers = {name: value for name, value in response.headers.items() if not name.startswith(_LEFT_OUT)}
        if "origin" in asked:
            headers["access-control-allow-origin"] = asked["origin"]
            headers["access-control-allow-credentials"] = "true"
            headers["access-control-allow-headers"] = asked.get("access-control-request-headers", "*")
            headers["access-control-allow-methods"] = asked.get("access-control-request-method", "*")
        session.send(
            "Fetch.fulfillRequest",
            requestId=event["requestId"],
            responseCode=response.status,
            responsePhrase="Recorded",
            responseHeaders=[
                {"name": name, "value": value.replace("\n", ", ")} for name, value in headers.items()
            ],
            body=base64.b64encode(response.content).decode(),
        )
