"""JSON-RPC with each caller, or frames with a launcher. A bad message can close only its own connection."""

import asyncio
import contextlib
import logging
import os
from collections.abc import Coroutine
from typing import Any

import msgspec
from msgspec import Raw

from seedb import __version__
from seedb.common import frames
from seedb.common.errors import Code, Error
from seedb.protocol import rpc
from seedb.protocol.base import Event
from seedb.protocol.catalog import methods
from seedb.protocol.daemon import Status
from seedb_daemon.core.call import Call
from seedb_daemon.core.daemon import Daemon
from seedb_daemon.server import command_line
from seedb_daemon.server.builds import is_same_code
from seedb_daemon.server.failures import as_error
from seedb_daemon.util.tasks import spawn

_DRAIN_SECONDS = 20


class _Rejected(Exception):
    def __init__(self, code: int, message: str) -> None:
        self.code = code
        self.error = Error(Code.DAEMON if code == rpc.REFUSED else Code.USAGE, message, "see `seedb help`")


class _StopParams(msgspec.Struct):
    when_idle: bool = False


class RpcChannel:
    """The `Channel` of one call."""

    def __init__(self, writer: asyncio.StreamWriter, id: rpc.Id) -> None:
        self._writer = writer
        self._id = id
        self.input: asyncio.Queue[bytes] = asyncio.Queue()
        self._asked = False

    def send(self, method: str, value: Any = None) -> None:
        if not self._writer.is_closing():
            self._writer.write(rpc.bounded(rpc.notification(method, self._id, value), "result"))

    async def drain(self) -> None:
        await self._writer.drain()

    async def emit(self, item: Any) -> None:
        self.send(rpc.EVENT if isinstance(item, Event) else rpc.RECORD, item)
        await self.drain()

    def note(self, text: str) -> None:
        self.send(rpc.EVENT, {"type": "note", "text": text})

    async def read(self) -> bytes:
        # Input is asked for piece by piece, so the socket is always read and a hang-up is seen at once.
        if not self._asked:
            self._asked = True
            self.send(rpc.READ)
        piece = await self.input.get()
        self._asked = False
        return piece


class Peers:
    def __init__(self, daemon: Daemon) -> None:
        self.daemon = daemon
        self.calls: set[asyncio.Task[None]] = set()
        self._stoppers: list[tuple[asyncio.StreamWriter, rpc.Id]] = []

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        running: dict[rpc.Id, tuple[asyncio.Task[None], RpcChannel]] = {}
        try:
            line = await reader.readline()
            if line == frames.GREETING:
                return await self._serve_launcher(command_line.Launcher(reader, writer))
            while line:
                self._receive(rpc.decode(line, rpc.Message), writer, running)
                line = await reader.readline()
        except (ValueError, RecursionError, msgspec.DecodeError) as fault:
            code = rpc.INVALID_REQUEST if isinstance(fault, msgspec.ValidationError) else rpc.PARSE_ERROR
            writer.write(rpc.failure(None, Error(Code.USAGE, f"bad JSON-RPC message: {fault}"), code))
        except (ConnectionError, asyncio.CancelledError):
            pass
        finally:
            for task, _ in list(running.values()):
                task.cancel()
            writer.close()

    async def _serve_launcher(self, launcher: command_line.Launcher) -> None:
        line = command_line.CommandLine.of(await launcher.receive(frames.CALL))
        task = self._start(command_line.answer(self.daemon, line, launcher))
        try:
            await launcher.take_input()
        finally:
            task.cancel()

    def _start(self, call: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = spawn(call)
        self.calls.add(task)
        task.add_done_callback(self.calls.discard)
        return task

    async def cancel_calls(self) -> None:
        for task in self.calls:
            task.cancel()
        if self.calls:
            await asyncio.wait(self.calls, timeout=5)

    async def farewell(self) -> None:
        """Answer those who asked for the stop, now that it is complete."""
        for writer, id in self._stoppers:
            with contextlib.suppress(ConnectionError):
                writer.write(rpc.line(id=id, result=True))
                await writer.drain()

    def _receive(
        self,
        message: rpc.Message,
        writer: asyncio.StreamWriter,
        running: dict[rpc.Id, tuple[asyncio.Task[None], RpcChannel]],
    ) -> None:
        if message.jsonrpc != "2.0" or message.method is None or message.id in running:
            raise msgspec.ValidationError("it needs version 2.0, a method, and an id that is not in use")
        if message.method in (rpc.INPUT, rpc.CANCEL):
            piece = rpc.decode(message.params, rpc.Piece)
            if piece.id in running:
                task, wire = running[piece.id]
                if message.method == rpc.CANCEL:
                    task.cancel()
                else:
                    wire.input.put_nowait(rpc.decode(piece.value, bytes))
        elif message.method == "daemon.status":
            status = Status(running=True, pid=os.getpid(), version=__version__)
            writer.write(rpc.line(id=message.id, result=status))
        elif message.method == "daemon.stop":
            spawn(self._stop(rpc.decode(message.params, _StopParams | None), writer, message.id))  # type: ignore[arg-type]
        elif message.id is not None:
            wire = RpcChannel(writer, message.id)
            task = self._start(self._answer(message, writer, wire))
            running[message.id] = task, wire
            task.add_done_callback(lambda _: running.pop(message.id))

    async def _stop(self, how: _StopParams | None, writer: asyncio.StreamWriter, id: rpc.Id) -> None:
        logging.info("asked to stop, with %d commands running", len(self.calls))
        if how and how.when_idle:
            try:
                async with asyncio.timeout(_DRAIN_SECONDS):
                    while busy := self.calls - self.daemon.watchers:
                        await asyncio.wait(busy)
            except TimeoutError:
                message = f"the daemon of seedb {__version__} is still busy, so it cannot be replaced"
                error = Error(Code.DAEMON, message, "wait for its commands, or end them: seedb daemon stop")
                writer.write(rpc.failure(id, error))
                return
        self._stoppers.append((writer, id))
        self.daemon.stopping.set()

    async def _answer(self, message: rpc.Message, writer: asyncio.StreamWriter, wire: RpcChannel) -> None:
        try:
            result = await self._run(message.method or "", message.params, wire)
            reply = rpc.bounded(rpc.line(id=message.id, result=result), "result")
        except _Rejected as rejected:
            reply = rpc.failure(message.id, rejected.error, rejected.code)
        except (Exception, asyncio.CancelledError) as fault:
            reply = rpc.failure(message.id, as_error(fault, self.daemon))
        if not writer.is_closing():
            writer.write(reply)

    async def _run(self, method: str, params: Raw, wire: RpcChannel) -> Any:
        try:
            version = rpc.decode(params, _Versioned).version
            if self.daemon.stopping.is_set() or not (version is None or is_same_code(version)):
                raise _Rejected(rpc.REFUSED, f"this daemon is another build ({__version__}), or is stopping")
            if method == "daemon.ping":
                return True
            kind = methods().get(method)
            if not kind or kind.local:
                raise _Rejected(rpc.NO_METHOD, f"there is no method {method!r}")
            given = rpc.decode(params, rpc.Params)
            request = rpc.decode(given.request, kind)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as fault:
            raise _Rejected(rpc.INVALID_PARAMS, f"bad parameters for {method}: {fault}") from fault
        return await Call(self.daemon, request, given.caller, wire).execute()


class _Versioned(msgspec.Struct):
    version: str | None = None
