"""`inject` and `cdp`."""

import asyncio
import itertools
import re
from collections.abc import AsyncIterator, Awaitable
from typing import Any

import msgspec

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb.common.quoting import cut
from seedb.protocol.base import Done, Note
from seedb.protocol.network import Cdp, InjectAdd, Injection, InjectList, InjectRemove
from seedb.protocol.snapshot import Value
from seedb_daemon.browsers.cdp import CdpError, Json, Session
from seedb_daemon.core.call import Call, handles
from seedb_daemon.guard.gate import Gate
from seedb_daemon.network.routes import chosen, to_each
from seedb_daemon.tabs.frames import Frames
from seedb_daemon.tabs.tab import Part, Tab
from seedb_daemon.util.tasks import spawn


class Scripts(Part):
    """Scripts that run in every document of the tab, before the page's own."""

    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self.injected: dict[str, Injection] = {}
        self.numbers = itertools.count(1)
        self._scripts: dict[str, Json] = {}
        self._added: dict[Session, dict[str, Awaitable[Json]]] = {}
        tab.on("dropped", lambda session: self._added.pop(session, None))

    def prepare(self, session: Session) -> list[Awaitable[Any]]:
        return [reply for name in self._scripts for reply in self._send(name, session, now=False)]

    def needs_session(self) -> bool:
        return bool(self._scripts)

    def add(self, name: str, source: str, **how: Any) -> Awaitable[None]:
        """Add a script for future documents, and run it at once in the present ones."""
        self._scripts[name] = {"source": source, **how}
        return to_each(self.tab.sessions, lambda session: self._send(name, session, now=True))

    def remove(self, name: str) -> Awaitable[None]:
        async def take_out(session: Session, added: Awaitable[Json]) -> None:
            id = (await added)["identifier"]
            await session.send("Page.removeScriptToEvaluateOnNewDocument", identifier=id)

        def send(session: Session) -> list[Awaitable[Any]]:
            added = self._added.get(session, {}).pop(name, None)
            return [spawn(take_out(session, added))] if added else []

        self._scripts.pop(name, None)
        return to_each(self.tab.sessions, send)

    def _send(self, name: str, session: Session, *, now: bool) -> list[Awaitable[Any]]:
        if session.kind not in ("page", "iframe"):
            return []
        reply = session.send(
            "Page.addScriptToEvaluateOnNewDocument", runImmediately=now, **self._scripts[name]
        )
        self._added.setdefault(session, {})[name] = reply
        return [asyncio.shield(reply)]


@handles(InjectAdd)
async def inject(request: InjectAdd, call: Call) -> Injection:
    tab = await call.tab()
    scripts = tab.part(Scripts)
    if len(scripts.injected) >= limits.ROUTES:
        raise Error(Code.TOO_LARGE, f"the tab has {limits.ROUTES} scripts", "see `seedb inject rm`")
    compiled = await tab.session.send(
        "Runtime.compileScript", expression=request.js, sourceURL="", persistScript=False
    )
    if fault := compiled.get("exceptionDetails"):
        message = f"{fault['exception']['description']}, in line {fault['lineNumber'] + 1}"
        raise Error(Code.JS_ERROR, message, "mend the script; a file is given as @FILE")
    injection = Injection(id=f"script{next(scripts.numbers)}", js=request.js)
    scripts.injected[injection.id] = injection
    await scripts.add(injection.id, Gate.of(call).fence_script() + request.js)
    return injection


@handles(InjectList)
async def list_injections(request: InjectList, call: Call) -> AsyncIterator[Injection | Note]:
    injected = list((await call.tab()).part(Scripts).injected.values())
    for injection in injected:
        yield injection
    if not injected:
        yield Note("no injected scripts")


@handles(InjectRemove)
async def remove(request: InjectRemove, call: Call) -> Done:
    scripts = (await call.tab()).part(Scripts)
    known = {id: injection.js for id, injection in scripts.injected.items()}
    ids = chosen(request.ids, known, "inject", everything=request.all)
    for id in ids:
        del scripts.injected[id]
        await scripts.remove(id)
    return Done(message=f"removed {', '.join(ids) or 'nothing'}")


@handles(Cdp)
async def cdp(request: Cdp, call: Call) -> Value:
    if not re.fullmatch(r"\w+\.\w+", request.name):
        raise Error(Code.USAGE, f"{cut(request.name, 100)!r} is not a method", "write it as Domain.method")
    try:
        params = msgspec.json.decode(request.params, type=Json)
    except (msgspec.DecodeError, RecursionError) as fault:
        hint = """write them as one quoted object, such as '{"depth": 1}'"""
        raise Error(Code.BAD_VALUE, f"the parameters are not a JSON object: {fault}", hint) from fault
    tab = await call.tab()
    session = _session_of(tab, request.frame) if request.frame else tab.session
    try:
        return Value(value=await session.send(request.name, **params))
    except CdpError as fault:
        hint = "see the method at chromedevtools.github.io/devtools-protocol"
        raise Error(Code.BAD_VALUE, fault.message, hint) from fault


def _session_of(tab: Tab, name: str) -> Session:
    frames = list(tab.part(Frames).by_id.values())
    found = [one for one in frames if one.id == name.upper()] or [one for one in frames if name in one.url]
    listed = "".join(f"\n{frame.id} {cut(frame.url, 120)}" for frame in (found or frames)[:30])
    if len(found) != 1:
        cause = f"{name!r} could mean any of these:" if found else f"there is no frame {name!r} among these:"
        raise Error(Code.AMBIGUOUS if found else Code.BAD_VALUE, cause + listed, "name one by its id")
    frame = found[0]
    if frame.parent and frame.parent.session is frame.session:
        message = f"the frame {frame.id} has no process of its own, so the command would reach its parent"
        raise Error(Code.UNSUPPORTED, message, "pass its id as the method's frameId, or use `seedb eval`")
    return frame.session
