"""`wait`. It takes no lock, so other commands can bring about what it waits for."""

import asyncio
import fnmatch
import math
import re
import time

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.quoting import cut
from seedb.protocol.actions import Wait
from seedb.protocol.base import Done
from seedb_daemon.browsers.cdp import DocumentGone
from seedb_daemon.core.call import Call, handles
from seedb_daemon.core.locate import retry
from seedb_daemon.interact.evaluate import evaluate
from seedb_daemon.tabs.frames import Frames
from seedb_daemon.tabs.model import locators
from seedb_daemon.tabs.model.element import TransientError, matches
from seedb_daemon.tabs.model.refs import Refs
from seedb_daemon.tabs.model.view import View, look
from seedb_daemon.tabs.runaway import stopped_if_cancelled
from seedb_daemon.tabs.settle import arrive, broken_off
from seedb_daemon.tabs.tab import Tab

# How long `--load` waits for an empty shell to fill. It may be all that the page has.
_SHELL_SECONDS = 15


@handles(Wait)
async def wait(request: Wait, call: Call) -> Done:
    conditions = any([request.text, request.target, request.gone, request.url, request.js, request.load])
    if not conditions and request.ms is None:
        raise Error(
            Code.USAGE, "wait needs a condition", "give --text, --target, --gone, --url, --js, --load or --ms"
        )
    for target in filter(None, [request.target, request.gone]):
        locators.parse(target)
    if request.ms is not None:
        with call.off_the_clock():
            await asyncio.sleep(request.ms / 1000)
    if not conditions:
        return Done(message=f"waited {request.ms} ms")
    tab = await call.tab()
    if request.js:
        for guard in tab.guards:
            await guard(call, tab.part(Frames).main, "")
    shell_deadline = time.monotonic() + min(_SHELL_SECONDS, call.remaining * 0.8)
    found = await retry(call, tab, lambda: _met(request, tab, call, shell_deadline), math.inf)
    return Done(message=f"{tab.id} " + "; ".join(found))


async def _met(request: Wait, tab: Tab, call: Call, shell_deadline: float) -> list[str]:
    """What holds, or `TransientError` for the first condition that does not."""

    def not_yet(what: str, hint: str = "see what is there: seedb snapshot") -> Error:
        return TransientError(Code.TIMEOUT, f"{what} after {call.timeout or 0:g} s", hint)

    await arrive(tab)
    main, found = tab.part(Frames).main, []
    try:
        if request.load:
            if failure := broken_off(tab):
                raise Error(Code.NETWORK, f"the page was cut short: {failure}", "load it again: seedb reload")
            if await main.call("readyState") != "complete":
                raise not_yet("the page is still loading", "see what is pending: seedb net log")
            is_shell = await main.call("isLoadingShell")
            if is_shell and time.monotonic() < shell_deadline:
                raise not_yet("the page's content is still loading", "see what is pending: seedb net log")
            found.append("has loaded" + ", but is still empty or shows a sign of loading" * is_shell)
        if request.url:
            if not await _url_fits(main.url, request.url, tab):
                raise not_yet(f"the address is still {main.url}")
            found.append(f"is at {cut(main.url, limits.ADDRESS_CHARACTERS)}")
        if request.js:
            if not await evaluate(main, request.js, truth=True):
                raise not_yet("the expression is still false", "look at its parts with `seedb eval`")
            found.append("the expression is true")
        if request.text or request.target or request.gone:
            view = await look(tab)
            if request.text:
                if not (line := await _line_with(request.text, tab, view)):
                    raise not_yet(f"the text {request.text!r} is not shown")
                found.append(f"shows {line}")
            if request.target:
                if not (element := await _shown(request.target, tab, view)):
                    raise not_yet(f"{request.target} is not shown")
                found.append(f"shows {element}")
            if request.gone:
                if await _shown(request.gone, tab, view, may_be_stale=True):
                    raise not_yet(f"{request.gone} is still shown")
                found.append(f"no longer shows {request.gone}")
    except DocumentGone as fault:
        raise not_yet("the page is still navigating") from fault
    return found


async def _url_fits(url: str, wanted: str, tab: Tab) -> bool:
    if wanted in url or ("*" in wanted and fnmatch.fnmatchcase(url, wanted.replace("[", "[[]"))):
        return True
    regex = re.fullmatch(r"/(.+)/(i?)", wanted)
    # `/orders/` is a path, so only what has a regex's signs is one.
    if not regex or not (regex[2] or set(regex[1]) & set("\\^$*+?([|")):
        return False
    world = await tab.part(Frames).main.world()
    with stopped_if_cancelled(world.session):
        return bool((await world.call("searchEach", regex[1], regex[2], [url]))[0] >= 0)


async def _line_with(text: str, tab: Tab, view: View) -> str | None:
    wanted = " ".join(text.lower().split())
    if any(await asyncio.gather(*(world.call("showsText", wanted) for world in view.worlds.values()))):
        lines = [line.text for line in view.lines if wanted in line.text.lower() and len(line.text) < 300]
        return tab.part(Refs).publish(lines[0]) if lines else repr(text)
    return None


async def _shown(target: str, tab: Tab, view: View, may_be_stale: bool = False) -> str | None:
    try:
        _, elements = await matches(tab, view, target)
    except Error as error:
        if may_be_stale and error.code == Code.STALE_REF:
            return None
        raise
    return next((f"{element} [ref={element.ref}]" for element in elements if element.shown), None)
