"""Calls the daemon, starting or replacing it when need be. Each call has its own connection."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, Iterator
from typing import Any, TypeVar, cast

import msgspec

from seedb.client.daemon import ensure_daemon
from seedb.common.build import BUILD
from seedb.common.errors import Code, Error
from seedb.protocol import rpc, transport
from seedb.protocol.base import Channel, Collector, Event, Jsonl, Records, Request
from seedb.protocol.caller import Caller

R = TypeVar("R")


class _NotAccepted(Exception):
    """No daemon took the call, so nothing ran."""


async def call(request: Request[R], caller: Caller, channel: Channel | None = None) -> R:
    """Run a command and return its result. Its records and events go to `channel`."""
    channel = channel or Collector()
    async with contextlib.aclosing(_exchange(request, caller, channel)) as items:
        async for item in items:
            if isinstance(item, Event) or isinstance(request, Records):
                await channel.emit(item)
            else:
                return cast(R, item)
    return cast(R, None)


async def records(request: Records[R], caller: Caller) -> AsyncGenerator[R, None]:
    """A command's records as they come. Closing the iterator cancels the command."""
    async with contextlib.aclosing(_exchange(request, caller, Collector())) as items:
        async for item in items:
            if isinstance(item, Jsonl):
                for record in msgspec.json.Decoder(request.result_type()).decode_lines(item.lines):
                    yield record
            elif not isinstance(item, Event):
                yield item


async def _exchange(request: Request[Any], caller: Caller, channel: Channel) -> AsyncGenerator[Any, None]:
    params = {"version": BUILD, "caller": caller, "request": request}
    message = rpc.bounded(rpc.line(id=1, method=request.method(), params=params), "request")
    for _ in range(3):
        try:
            async with contextlib.aclosing(_converse(message, request, caller, channel)) as items:
                async for item in items:
                    yield item
            return
        except _NotAccepted:
            await ensure_daemon(caller)
    raise Error(Code.DAEMON, "the daemon keeps refusing calls", "see `seedb daemon logs`")


async def _converse(
    message: bytes, request: Request[Any], caller: Caller, channel: Channel
) -> AsyncGenerator[Any, None]:
    connection = await transport.connect(caller.places.address)
    if not connection:
        raise _NotAccepted
    reader, writer = connection
    feeding: asyncio.Task[None] | None = None

    async def feed() -> None:
        writer.write(rpc.notification(rpc.INPUT, 1, await channel.read()))

    try:
        writer.write(message)
        while True:
            with _losses():
                reply = rpc.decode(await reader.readuntil(b"\n"), rpc.Message)
            if reply.error:
                raise _NotAccepted if reply.error.code == rpc.REFUSED else Error(**reply.error.data or {})
            if reply.method is None:
                if not isinstance(request, Records):
                    yield _result(reply.result, request)
                return
            if reply.method == rpc.READ:
                feeding = asyncio.create_task(feed())
            else:
                kind: Any = request.result_type() if reply.method == rpc.RECORD else Event
                yield rpc.decode(rpc.decode(reply.params, rpc.Piece).value, kind)
    finally:
        if feeding:
            feeding.cancel()
        writer.close()


def _result(data: msgspec.Raw, request: Request[Any]) -> Any:
    """Decode a result as the first type of its union that fits, since the types have no tags."""
    *others, last = request.result_types()
    for kind in others:
        with contextlib.suppress(msgspec.ValidationError):
            return rpc.decode(data, kind)
    return rpc.decode(data, last)


@contextlib.contextmanager
def _losses() -> Iterator[None]:
    try:
        yield
    except (asyncio.IncompleteReadError, asyncio.LimitOverrunError, ConnectionError) as fault:
        raise lost() from fault


def lost() -> Error:
    return Error(
        Code.DAEMON,
        "the daemon went away during the command, so its outcome is unknown",
        "check what happened before repeating it; `seedb daemon logs` may say why",
    )
