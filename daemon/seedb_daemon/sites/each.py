"""`read -`, `fetch -` and `download -`: one command for each piped input."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import Any

import msgspec

from seedb.common.errors import Code, Error
from seedb.common.streams import in_order
from seedb.protocol.base import Failure, Progress
from seedb.protocol.catalog import commands
from seedb.protocol.pipes import Each, Piped
from seedb.protocol.sites import Pace
from seedb.web.shapes import with_kept
from seedb.web.urls import web_address
from seedb_daemon.core.call import Call, handles
from seedb_daemon.sites import inputs


@handles(Each)
async def each(request: Each, call: Call) -> AsyncIterator[dict[str, Any] | Failure | Progress]:
    kind = piped_kind(request.of)
    keep = inputs.field_names(request.keep)
    columns = inputs.WantedColumns(request.field, keep, addresses=True)
    file = inputs.rows_file(request.rows, call.caller)

    async def items() -> AsyncIterator[inputs.Input]:
        async for batch in inputs.batches(call, columns, file):
            for one in batch:
                yield one

    async def run(one: inputs.Input) -> AsyncGenerator[dict[str, Any] | Failure, None]:
        try:
            address = piped_address(one.value(request.field))
            command = msgspec.convert({**request.values, kind.piped_field: address}, kind)
            if not kind.paces_itself:
                await call.run(Pace(site=address))
            yield with_kept((await call.run(command)).plain(), one.kept(keep))
        except Error as error:
            yield one.failure(error)

    done = 0
    async with aclosing(in_order(run, items(), request.concurrency)) as results:
        async for result in results:
            done += 1
            yield result
            yield Progress(done, text=request.of)


def piped_kind(command: str) -> type[Piped[Any]]:
    kind = commands().get(command)
    if not kind or not issubclass(kind, Piped):
        raise Error(Code.USAGE, f"{command} takes no piped input", "see: seedb help")
    return kind


def piped_address(value: Any) -> str:
    """The web address in a piped value. Records come from pages, so a file or an element is refused."""
    if not isinstance(value, str):
        raise Error(Code.BAD_VALUE, "that is not an address", "name the field that holds one with --field")
    return web_address(value)
