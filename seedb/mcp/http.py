"""Streamable HTTP at /mcp, the older SSE transport at /sse, and /health: on loopback, behind a token."""

import hashlib
import hmac
import secrets
from collections.abc import Callable
from typing import Protocol

from mcp import types
from mcp.server.sse import SseServerTransport
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from mcp.types.version import HANDSHAKE_PROTOCOL_VERSIONS
from starlette.requests import HTTPConnection, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import Receive, Scope, Send

from seedb import __version__
from seedb.cmdline.parser import Invocation
from seedb.common import files, limits
from seedb.common.errors import Code, Error
from seedb.mcp import loopback
from seedb.mcp.events import event_stream
from seedb.mcp.server import Context, make_server
from seedb.protocol.agents import Mcp
from seedb.protocol.caller import Caller

_HOSTS = ["127.0.0.1:*", "localhost:*"]
_LOOPBACK_ONLY = TransportSecurityMiddleware(
    TransportSecuritySettings(allowed_hosts=_HOSTS, allowed_origins=[f"http://{host}" for host in _HOSTS])
)
_SHORTEST_TOKEN = 16


class _Token(files.Stored):
    token: str


class Inspector(Protocol):
    """The page at /inspector. It has a key of its own, since its address goes into a browser's history."""

    address: str

    async def __call__(self, scope: Scope, receive: Receive, send: Send, *, admitted: bool) -> None: ...


class _App:
    def __init__(self, how: Mcp, started: Invocation, token: str, inspector: Inspector) -> None:
        self._inspector = inspector
        self._caller = started.caller
        self._server = make_server(how, started, _agent)
        self._token = token.encode()
        size = limits.MCP_ARGUMENT_BYTES
        # No idle timeout: a session that expired while its user was away would lose its tabs.
        self.sessions = StreamableHTTPSessionManager(
            self._server, max_request_body_size=size, session_idle_timeout=7 * 24 * 3600
        )
        self._sse = SseServerTransport("/messages", max_request_body_size=size)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"].rstrip("/")
        if scope["type"] == "websocket" or path.startswith("/inspector"):
            await self._inspector(scope, receive, send, admitted=self._has_token(HTTPConnection(scope)))
            return
        request = Request(scope)
        if reply := await _LOOPBACK_ONLY.validate_request(request) or self._own_reply(request, path):
            await reply(scope, receive, send)
        elif path == "/mcp":
            await self.sessions.handle_request(scope, receive, send)
        elif path == "/events":
            await event_stream(self._caller)(scope, receive, send)
        elif path == "/messages":
            await self._sse.handle_post_message(scope, receive, send)
        else:
            async with self._sse.connect_sse(scope, receive, send) as (incoming, outgoing):
                await self._server.run(incoming, outgoing, self._server.create_initialization_options())

    def _has_token(self, request: HTTPConnection) -> bool:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and hmac.compare_digest(token.strip().encode(), self._token)

    def _own_reply(self, request: Request, path: str) -> Response | None:
        if path == "/health":
            return JSONResponse({"status": "ok", "version": __version__})
        if path not in ("/mcp", "/sse", "/messages", "/events"):
            return PlainTextResponse("seedb serves /mcp, /sse, /events, /inspector and /health", 404)
        if not self._has_token(request):
            text = "send the Authorization header that `seedb mcp --http` printed"
            return PlainTextResponse(text, 401, {"WWW-Authenticate": "Bearer"})
        version = request.headers.get("mcp-protocol-version")
        sessionless = path == "/mcp" and version and version not in HANDSHAKE_PROTOCOL_VERSIONS
        if sessionless and not request.query_params.get("agent"):
            # Clients with no session would share their tabs. After this refusal, they open a session.
            error = {
                "code": types.UNSUPPORTED_PROTOCOL_VERSION,
                "message": "this protocol version has no sessions, so name your agent: /mcp?agent=NAME",
                "data": {"supported": list(HANDSHAKE_PROTOCOL_VERSIONS), "requested": version},
            }
            return JSONResponse({"jsonrpc": "2.0", "error": error}, 400)
        return None


def _agent(context: Context) -> str:
    request: Request = context.request  # type: ignore[assignment]
    if named := request.query_params.get("agent"):
        return named
    session = request.query_params.get("session_id") or request.headers["mcp-session-id"]
    # Use a hash, since every agent can list the owners of tabs, and must not learn a session's id.
    return f"mcp-{hashlib.sha256(session.encode()).hexdigest()[:8]}"


def _token(caller: Caller) -> str:
    """The bearer token. It is stored, so that a client is set up only once."""
    if given := caller.env.get("SEEDB_MCP_TOKEN", "").strip():
        if len(given) < _SHORTEST_TOKEN or not given.isascii():
            hint = f"use at least {_SHORTEST_TOKEN} ASCII characters, or unset it to get a random one"
            raise Error(Code.USAGE, "SEEDB_MCP_TOKEN is not fit to be a token", hint)
        return given
    path = caller.places.state / "mcp.json"
    if not (kept := files.load(path, _Token)):
        files.save(path, kept := _Token(secrets.token_urlsafe(24)))
    return kept.token


async def serve_http(
    how: Mcp, started: Invocation, say: Callable[[str], None], inspector_at: Callable[[int], Inspector]
) -> None:
    token = _token(started.caller)
    listening = loopback.listen(how.http or 0)
    port = listening.getsockname()[1]
    inspector = inspector_at(port)
    app = _App(how, started, token, inspector)
    origin = f"http://127.0.0.1:{port}"
    shown = "$SEEDB_MCP_TOKEN" if started.caller.env.get("SEEDB_MCP_TOKEN") else token
    say(f"serving {origin}/mcp (older clients: {origin}/sse)\nAuthorization: Bearer {shown}")
    say(f"try the tools at {inspector.address}")
    async with app.sessions.run():
        await loopback.serve(app, listening)
