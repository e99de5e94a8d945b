"""The page's calls that last: a tab's pictures, and the user's rights."""

import asyncio
import contextlib

from seedb.client import calls
from seedb.dashboard.connection import Method, PageCall
from seedb.protocol.live import LivePictures, Picture, RightsAsk


async def pictures(call: PageCall) -> None:
    """Send the latest picture each time that the page asks for the next."""
    latest: asyncio.Queue[Picture] = asyncio.Queue(1)

    async def forward() -> None:
        while True:
            await call.emit(await latest.get())
            await call.inputs.get()

    forwarding = asyncio.create_task(forward())
    try:
        async with contextlib.aclosing(calls.records(call.params(LivePictures), call.caller())) as stream:
            async for picture in stream:
                if latest.full():
                    latest.get_nowait()
                latest.put_nowait(picture)
    finally:
        forwarding.cancel()


async def unlock(call: PageCall) -> None:
    """Ask for the user's rights, and hold them for this socket alone, since an agent may have the key."""
    try:
        async with contextlib.aclosing(calls.records(RightsAsk(), call.caller())) as stream:
            async for rights in stream:
                call.connection.user_token = rights.token
                await call.send(record={"code": rights.code, "unlocked": rights.unlocked})
    finally:
        call.connection.user_token = None


METHODS: dict[str, Method] = {"pictures": pictures, "unlock": unlock}
