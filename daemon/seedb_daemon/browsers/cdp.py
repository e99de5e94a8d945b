"""The DevTools protocol: matches replies to commands and routes events, over any transport."""

import asyncio
import itertools
import logging
import re
from collections.abc import Callable
from typing import Any

import msgspec
from pyee import EventEmitter

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol import rpc
from seedb_daemon.util import debug

Json = dict[str, Any]

# While a page is crashed, Chrome answers these itself and leaves the others unanswered.
_WITHOUT_RENDERER = re.compile(
    r"(Browser|Fetch|Inspector|IO|Storage|Target)\.|Network\.\w+Cookies?$"
    r"|Page\.(navigate|reload|getNavigationHistory|stopLoading|handleJavaScriptDialog)"
)
# The extension reports an oversized reply with the same words.
_TOO_LARGE = "The reply is too large"
_DOCUMENT_GONE = (
    "Cannot find context with specified id",
    "Execution context was destroyed",
    "Inspected target navigated or closed",
    "Could not find object with given id",
    "uniqueContextId not found",
    "No frame for given id found",
    "No frame with given id found",
    "Frame with the given id was not found",
    "Frame with the given id does not belong",
    "Not attached to an active page",
    "Session with given id not found",
    "Cannot find default execution context",
    "Argument should belong to the same JavaScript world",
)


class CdpError(Error):
    """Chrome answered a command with an error."""

    def __init__(self, method: str, reason: str) -> None:
        super().__init__(Code.INTERNAL, f"Chrome refused {method}: {reason}", "repeat it with --debug")
        self.reason = reason


class DocumentGone(Error):
    """The document or frame that a command was for has been replaced."""

    def __init__(self) -> None:
        super().__init__(Code.STALE_REF, "the page navigated during the command", "take a new snapshot")


class FrameCrashed(DocumentGone):
    """The process of a frame has died, and the page around it lives on."""

    def __init__(self) -> None:
        Error.__init__(self, Code.STALE_REF, "the frame crashed", "load the page again: seedb reload")


class Session(EventEmitter):
    """A channel to one target. It emits each event by name, also as "event", and at last "closed"."""

    def __init__(self, connection: "Connection", id: str | None, kind: str) -> None:
        super().__init__()
        self.connection = connection
        self.id = id
        # The target's type: browser, page, iframe, worker…
        self.kind = kind
        self.fault: Error | None = None
        # Set while the target's renderer is dead.
        self.crash: Error | None = None
        self.pending: dict[int, tuple[str, asyncio.Future[Json]]] = {}
        self.children: set[Session] = set()

    def send(self, method: str, /, **params: Any) -> asyncio.Future[Json]:
        """Send at once, so that several commands can be under way before the first is awaited."""
        reply: asyncio.Future[Json] = asyncio.get_running_loop().create_future()
        reply.add_done_callback(_noticed)
        if fault := self.fault or (
            self.crash if self.crash and not _WITHOUT_RENDERER.match(method) else None
        ):
            reply.set_exception(fault.with_traceback(None))
            return reply
        number = next(self.connection.numbers)
        self.pending[number] = method, reply
        reply.add_done_callback(lambda _: self.pending.pop(number, None))
        if sink := debug.sink.get():
            sink.log(f"cdp → {method}", {k: v for k, v in params.items() if k != "functionDeclaration"})
            reply.add_done_callback(lambda _: sink.log(f"cdp ← {method}", _outcome(reply)))
        message = {"id": number, "method": method, "params": params}
        self.connection.write(msgspec.json.encode({**message, "sessionId": self.id} if self.id else message))
        return reply

    def child(self, id: str, kind: str) -> "Session":
        """The session that `Target.attachedToTarget` announced on this one."""
        if id not in self.connection.sessions:
            made = self.connection.sessions[id] = Session(self.connection, id, kind)
            self.children.add(made)
            made.on("closed", lambda: self.children.discard(made))
        return self.connection.sessions[id]

    def fail_pending(self, fault: Error, domain: str = "") -> None:
        for method, reply in list(self.pending.values()):
            if method.startswith(domain) and not reply.done():
                reply.set_exception(fault)

    def close(self, fault: Error) -> None:
        if self.fault:
            return
        self.fault = fault
        self.connection.sessions.pop(self.id, None)
        self.fail_pending(fault)
        for child in list(self.children):
            child.close(fault)
        self.emit("closed")
        self.remove_all_listeners()


class _CdpMessage(msgspec.Struct, rename="camel"):
    id: int | None = None
    method: str = ""
    session_id: str | None = None
    params: Json = {}
    result: Json = {}
    error: Json | None = None


class Connection:
    """One CDP connection. It takes a function that writes a message; call `receive` with each reply."""

    def __init__(self, write: Callable[[bytes], object]) -> None:
        self.write = write
        self.numbers = itertools.count(1)
        self.root = Session(self, None, "browser")
        self.sessions: dict[str | None, Session] = {None: self.root}

    def receive(self, data: bytes) -> None:
        try:
            message = rpc.decode(data, _CdpMessage)
            if message.id is not None:
                self._settle(message, message.id)
            elif session := self.sessions.get(message.session_id):
                self._route(session, message.method, message.params)
        except Exception:
            logging.exception("a CDP message could not be handled")

    def skip(self, start: bytes) -> None:
        """Drop a message that is too large. If it was a reply its command fails; an event is lost."""
        if found := re.match(rb'{"id":(\d+)', start):
            self._settle(_CdpMessage(error={"message": _TOO_LARGE}), int(found[1]))

    def close(self, fault: Error) -> None:
        self.root.close(fault)

    def refusal(self, method: str, reason: str) -> Error:
        if reason == _TOO_LARGE:
            message = f"the browser's answer is over {limits.BROWSER_MESSAGE_BYTES // limits.MIB} MiB"
            return Error(Code.TOO_LARGE, message, "ask for a part of it")
        return DocumentGone() if reason.startswith(_DOCUMENT_GONE) else CdpError(method, reason)

    def _settle(self, message: _CdpMessage, number: int) -> None:
        # The reply to a command for a session that has just ended names no session.
        likely = [self.sessions[message.session_id]] if message.session_id in self.sessions else []
        session = next((one for one in (*likely, *self.sessions.values()) if number in one.pending), None)
        if not session:
            return
        method, reply = session.pending[number]
        if reply.done():
            return
        if message.error is None:
            reply.set_result(message.result)
            return
        reason = " ".join(filter(None, [message.error.get("message"), message.error.get("data")]))
        reply.set_exception(self.refusal(method, reason))

    def _route(self, session: Session, method: str, params: Json) -> None:
        if method == "Target.detachedFromTarget" and (child := self.sessions.get(params["sessionId"])):
            closed = Error(Code.NO_TAB, "the tab was closed", "see the others: seedb tab list")
            child.close(closed if child.kind == "page" else DocumentGone())
        session.emit(method, params)
        session.emit("event", method, params)


def _noticed(reply: asyncio.Future[Json]) -> None:
    """Mark a reply's error as seen, so that a command that nobody awaits logs no warning."""
    if not reply.cancelled():
        reply.exception()


def _outcome(reply: asyncio.Future[Json]) -> Any:
    if reply.cancelled():
        return "cancelled"
    return str(reply.exception()) if reply.exception() else reply.result()
