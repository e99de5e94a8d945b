"""One page's socket, which carries any number of calls at once.

The page sends `{id, method, params}`, then perhaps `{id, input}` or `{id, cancel}`. It gets any number of
`{id, record}`, `{id, note}`, `{id, progress}` and `{id, failure}`, and then `{id, result}` or `{id, error}`.
"""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from starlette.websockets import WebSocket, WebSocketDisconnect

from seedb.cmdline.formats import plain
from seedb.cmdline.parser import Invocation
from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.protocol.agents import Mcp
from seedb.protocol.base import Failure, Jsonl, Note, Output, Progress
from seedb.protocol.caller import Caller

T = TypeVar("T")
# The page works as an agent of its own, so that it never moves another's current tab.
AGENT = "dashboard"
_BAD_MESSAGE = 1008


class _Message(Struct):
    id: int
    method: str | None = None
    params: dict[str, Any] = {}
    input: Any = None
    cancel: bool = False


class PageCall:
    """One running call of the page's. It is the `Channel` of the command that it runs."""

    def __init__(self, connection: "Connection", message: _Message) -> None:
        self.connection = connection
        # What the page sends to this call after its start.
        self.inputs: asyncio.Queue[Any] = asyncio.Queue(limits.DASHBOARD_CALLS)
        self._message = message
        self._notes: list[str] = []

    def params(self, kind: type[T]) -> T:
        return converted(self._message.params, kind)

    def caller(self) -> Caller:
        """The page as a caller, with the user's rights if it is unlocked."""
        started = self.connection.started.caller
        caller = started.having(agent=AGENT, tab=None, browser=None, timeout=None)
        return replace(caller, once=None, patience=None, user_token=self.connection.user_token)

    async def send(self, **fields: Any) -> None:
        while self._notes:
            await self.connection.send(id=self._message.id, note=self._notes.pop(0))
        await self.connection.send(id=self._message.id, **fields)

    async def emit(self, item: Any) -> None:
        match item:
            case Note() | Output():
                await self.send(note=item.text)
            case Progress():
                await self.send(progress=item)
            case Failure():
                await self.send(failure=item)
            case Jsonl():
                for record in msgspec.json.Decoder().decode_lines(item.lines):
                    await self.send(record=record)
            case _:
                await self.send(record=plain(item))

    def note(self, text: str) -> None:
        self._notes.append(text)

    async def read(self) -> bytes:
        """A page has no stdin, and so can answer no command's question."""
        return b""


Method = Callable[[PageCall], Awaitable[Any]]


class Connection:
    def __init__(
        self, socket: WebSocket, methods: dict[str, Method], started: Invocation, mcp: Mcp | None
    ) -> None:
        self.started = started
        # The options of the MCP server whose /inspector this is.
        self.mcp = mcp
        self.user_token: str | None = None
        self._socket = socket
        self._methods = methods
        self._running: dict[int, tuple[PageCall, asyncio.Task[None]]] = {}

    async def serve(self) -> None:
        """Answer until the page leaves, which cancels all that it started."""
        await self._socket.accept()
        async with asyncio.TaskGroup() as tasks:
            try:
                while (received := await self._socket.receive())["type"] == "websocket.receive":
                    self._take(msgspec.json.decode(received.get("text") or "", type=_Message), tasks)
            except (msgspec.MsgspecError, RecursionError, asyncio.QueueFull):
                await self._socket.close(_BAD_MESSAGE)
            finally:
                for _, task in self._running.values():
                    task.cancel()

    async def send(self, **fields: Any) -> None:
        # If the page has left, `serve` is about to hear of it.
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):
            await self._socket.send_text(msgspec.json.encode(fields).decode())

    def _take(self, message: _Message, tasks: asyncio.TaskGroup) -> None:
        if running := self._running.get(message.id):
            call, task = running
            if message.cancel:
                task.cancel()
            else:
                call.inputs.put_nowait(message.input)
        elif message.method:
            call = PageCall(self, message)
            task = tasks.create_task(self._answer(call, message.method))
            self._running[message.id] = call, task
            task.add_done_callback(lambda _: self._running.pop(message.id))

    async def _answer(self, call: PageCall, name: str) -> None:
        try:
            if name not in self._methods:
                raise Error(Code.USAGE, f"this server does not offer {name[:100]!r}", "reload the page")
            if len(self._running) > limits.DASHBOARD_CALLS:
                message = f"a page has at most {limits.DASHBOARD_CALLS} calls at once"
                raise Error(Code.TOO_LARGE, message, "reload the page")
            await call.send(result=plain(await self._methods[name](call)))
        except Error as error:
            await call.send(error=error.to_dict())
        except Exception as fault:
            await call.send(
                error=Error.unexpected(fault, "reload the page; if it happens again, report it").to_dict()
            )


def converted(values: Any, kind: type[T]) -> T:
    try:
        return msgspec.convert(values, kind)
    except msgspec.ValidationError as fault:
        raise Error(Code.USAGE, f"bad arguments: {fault}", "correct that value") from fault
