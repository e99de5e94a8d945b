"""Finds a command's TARGET, and retries while a change of the page could make it succeed."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from typing import TypeVar

from seedb.common.errors import Code, Error
from seedb_daemon.browsers.cdp import DocumentGone
from seedb_daemon.core.call import Call
from seedb_daemon.tabs.frames import Frames
from seedb_daemon.tabs.model import locators
from seedb_daemon.tabs.model.element import Element, PermanentError, TransientError, resolve
from seedb_daemon.tabs.model.view import look
from seedb_daemon.tabs.tab import Tab

T = TypeVar("T")

PATIENCE_SECONDS = 3.0
_LOOK_AGAIN_MS = 100
_MAY_PASS = {
    Code.NO_ELEMENT,
    Code.NOT_VISIBLE,
    Code.DISABLED,
    Code.COVERED,
    Code.NOT_EDITABLE,
    Code.NO_OPTION,
}


async def locate(call: Call, target: str) -> Element:
    """The one element that the target means in the caller's tab, once it is there."""
    tab = await call.tab()
    locators.parse(target)

    async def attempt() -> Element:
        return await resolve(tab, await look(tab), target)

    element = await retry(call, tab, attempt)
    if element.found_again:
        call.note(found_again(element))
    return element


def found_again(element: Element) -> str:
    return f"{element.ref} was re-rendered, and was found again by its role, name and surroundings"


async def retry(call: Call, tab: Tab, attempt: Callable[[], Awaitable[T]], seconds: float | None = None) -> T:
    """Try until it works: for 3 s, or as long as a `--timeout` on the command. Else raise the last error."""
    loop = asyncio.get_running_loop()
    if seconds is None:
        seconds = PATIENCE_SECONDS if call.caller.patience is None else call.caller.patience or float("inf")
    deadline, usual = loop.time() + seconds, call.if_late
    tries = 0
    while True:
        try:
            result = await attempt()
        except Error as error:
            may_pass = isinstance(error, TransientError | DocumentGone) or error.code in _MAY_PASS
            tries += 1
            if isinstance(error, PermanentError) or not may_pass or (loop.time() >= deadline and tries > 1):
                raise
            call.if_late = error
            with contextlib.suppress(DocumentGone):
                await tab.part(Frames).main.call("waitForMutation", min(_LOOK_AGAIN_MS, 20 * tries))
        else:
            if call.if_late is not usual and tries:
                call.if_late = usual
            return result
