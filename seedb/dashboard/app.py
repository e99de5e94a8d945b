"""Serves the page and its socket, to callers on this machine that have the key."""

import hmac
import re
import secrets
import sys
from pathlib import Path
from string import Template

from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket

from seedb.cmdline.parser import Invocation
from seedb.common.places import bundled
from seedb.dashboard import console, screens, watching
from seedb.dashboard.chat import ChatScreen
from seedb.dashboard.connection import Connection, Method
from seedb.dashboard.registration import Registration
from seedb.protocol.agents import Mcp
from seedb.protocol.live import DashboardServing

# What a page can call: /inspector has only the console.
_INSPECTOR: dict[str, Method] = console.METHODS
_DASHBOARD: dict[str, Method] = {**console.METHODS, **screens.METHODS, **watching.METHODS}

_HERE = Path(__file__).parent
_FILES = {
    "/app.js": (_HERE / "built/app.js", "text/javascript"),
    "/app.css": (_HERE / "built/app.css", "text/css"),
    "/icon.png": (bundled("extension") / "icon.png", "image/png"),
}
# Any port, since one that `ssh -L` forwards may differ.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]{1,5})?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class App:
    """The whole dashboard or, given an MCP server's options, its console at /inspector.

    The key is in each address and never in a cookie, which a browser would send to every port of 127.0.0.1.
    """

    def __init__(self, started: Invocation, port: int, mcp: Mcp | None = None) -> None:
        self._started, self._mcp = started, mcp
        self._chat = ChatScreen()
        self._key = secrets.token_urlsafe(24)
        self._base = "/inspector" if mcp else ""
        self.registration = Registration(DashboardServing(port=port, takes_over=not mcp), started.caller)
        self.address = f"http://127.0.0.1:{port}{self._base or '/'}?key={self._key}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send, *, admitted: bool = False) -> None:
        request = HTTPConnection(scope)
        refusal = self._refusal(request, admitted)
        if not refusal:
            await self.registration.begin()
        if scope["type"] != "websocket":
            reply = refusal or self._file(request)
            reply.headers.update(_HEADERS)
            await reply(scope, receive, send)
        elif refusal or scope["path"] != f"{self._base}/socket":
            await WebSocket(scope, receive, send).close()
        else:
            methods = _INSPECTOR if self._mcp else _DASHBOARD | self._chat.methods
            await Connection(WebSocket(scope, receive, send), methods, self._started, self._mcp).serve()

    def _refusal(self, request: HTTPConnection, admitted: bool) -> Response | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not _LOOPBACK.fullmatch(host):
            return PlainTextResponse("seedb answers only as 127.0.0.1 or localhost", 403)
        # A browser names the origin of every socket.
        if origin != f"http://{host}" and (origin is not None or request.scope["type"] == "websocket"):
            return PlainTextResponse("seedb does not answer other sites", 403)
        if admitted or hmac.compare_digest(request.query_params.get("key", "").encode(), self._key.encode()):
            return None
        command = "seedb mcp --http" if self._mcp else "seedb dashboard"
        return PlainTextResponse(
            f"Open the whole address that `{command}` printed. Its key is new at each start.", 401
        )

    def _file(self, request: HTTPConnection) -> Response:
        if request.scope["method"] not in ("GET", "HEAD"):
            return PlainTextResponse("only GET is served", 405, {"Allow": "GET, HEAD"})
        path = request.scope["path"].removeprefix(self._base).rstrip("/")
        if not path:
            page = Template((_HERE / "index.html").read_text("utf-8"))
            kind = "inspector" if self._mcp else "dashboard"
            return HTMLResponse(
                page.substitute(base=self._base, key=self._key, kind=kind, platform=sys.platform)
            )
        if path in _FILES:
            file, media_type = _FILES[path]
            return Response(file.read_bytes(), media_type=media_type)
        return PlainTextResponse("there is no such page", 404)
