"""`seedb events` as server-sent events."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from msgspec.structs import replace
from starlette.responses import StreamingResponse

from seedb.client import calls
from seedb.cmdline.formats import plain, to_json
from seedb.common.errors import Error
from seedb.protocol.base import Collector, Note
from seedb.protocol.caller import Caller
from seedb.protocol.watching import Events

# Some clients drop a stream that is quiet for long.
_PING_SECONDS = 15


class _Stream(Collector):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: asyncio.Queue[str] = asyncio.Queue(1)

    async def emit(self, item: Any) -> None:
        # A note is a comment, such as the one which says that the daemon listens.
        text = f": {to_json(item.text)}" if isinstance(item, Note) else f"data: {to_json(plain(item))}"
        await self.pieces.put(f"{text}\n\n")

    async def fill(self, caller: Caller) -> None:
        try:
            await calls.call(Events(), caller, self)
        except Error as error:
            await self.pieces.put(f"event: error\ndata: {to_json(error.to_dict())}\n\n")
        await self.pieces.put("")


def event_stream(started: Caller) -> StreamingResponse:
    caller = replace(started.having(timeout=0), by_tool=True, only_browser=started.settings.browser)

    async def pieces() -> AsyncIterator[str]:
        stream = _Stream()
        filling = asyncio.create_task(stream.fill(caller))
        try:
            while True:
                try:
                    piece = await asyncio.wait_for(stream.pieces.get(), _PING_SECONDS)
                except TimeoutError:
                    piece = ":\n\n"
                if not piece:
                    return
                yield piece
        finally:
            filling.cancel()

    return StreamingResponse(pieces(), media_type="text/event-stream", headers={"Cache-Control": "no-store"})
