"""`--browser a,b,c`: hands out the browsers of one command to its items."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb_daemon.core.call import Call


def names_several(call: Call) -> bool:
    return "," in (call.caller.settings.browser or "")


class BrowserPool:
    """Each browser runs up to `concurrency` items. None stands for the caller's usual browser."""

    def __init__(self, call: Call, concurrency: int) -> None:
        self._call = call
        self._names = [call.caller.settings.browser]
        if names_several(call):
            listed = (name.strip() for name in (call.caller.settings.browser or "").split(","))
            self._names = list(dict.fromkeys(filter(None, listed)))
            if not 0 < len(self._names) <= limits.JOB_BROWSERS:
                message = f"--browser takes 1 to {limits.JOB_BROWSERS} names"
                raise Error(Code.USAGE, message, "see: seedb browser list")
            if call.caller.settings.tab:
                raise Error(
                    Code.USAGE, "--tab is in one browser, and --browser names several", "leave one out"
                )
        self.slots = concurrency * len(self._names)
        self._free: asyncio.Queue[str | None] = asyncio.Queue()
        for name in self._names * concurrency:
            self._free.put_nowait(name)

    async def open(self) -> None:
        """See that each browser is there. What belongs to no item is then done in the first."""
        call = self._call
        if names_several(call):
            for name in self._names:
                await call.daemon.browsers.choose(name, call.caller)
            call.caller = call.caller.having(browser=self._names[0])

    @contextlib.asynccontextmanager
    async def take(self) -> AsyncIterator[str | None]:
        name = await self._free.get()
        try:
            yield name
        finally:
            self._free.put_nowait(name)
