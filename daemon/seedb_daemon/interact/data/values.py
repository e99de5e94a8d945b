"""`get`, `exists`, `state`, `storage`, `console` and `dialogs`."""

from collections.abc import AsyncIterator
from typing import Any

from seedb.common.errors import Code, Error
from seedb.protocol import data
from seedb.protocol.actions import Dialog
from seedb.protocol.base import Done, Note
from seedb.protocol.snapshot import Value
from seedb_daemon.core.call import Call, handles
from seedb_daemon.core.locate import locate
from seedb_daemon.interact.virtual.text import whole_text
from seedb_daemon.tabs.console import Console
from seedb_daemon.tabs.dialogs import Dialogs
from seedb_daemon.tabs.frames import Frames
from seedb_daemon.tabs.model.element import matches
from seedb_daemon.tabs.model.view import look


@handles(data.Get)
async def get(request: data.Get, call: Call) -> Value:
    if (request.what == "attr") != bool(request.name) or (request.what == "value" and not request.target):
        hint = "write `get text|html [TARGET]`, `get value TARGET` or `get attr TARGET NAME`"
        raise Error(Code.USAGE, f"those are not the arguments of `get {request.what}`", hint)
    if request.target:
        element = await locate(call, request.target)
        if request.what == "value" and (text := await whole_text(call, element)) is not None:
            return Value(value=text)
        if request.what == "text" and (command := await element.call("commandForWhole")):
            call.note(f"only a part of {element} is drawn; for all of it: seedb {command} TARGET")
        return Value(value=await element.call("getContent", request.what, request.name))
    view = await look(await call.tab())
    worlds = list(view.worlds.values())[: 1 if request.what == "html" else None]
    texts = [await world.call("getContent", None, request.what, None) for world in worlds]
    return Value(value="\n".join(filter(None, texts)))


@handles(data.Exists)
async def exists(request: data.Exists, call: Call) -> data.Presence:
    tab = await call.tab()
    try:
        count, found = await matches(tab, await look(tab), request.target)
    except Error as error:
        if error.code not in (Code.STALE_REF, Code.NO_ELEMENT):
            raise
        count, found = 0, []
    return data.Presence(exists=bool(count), count=count, visible=any(element.shown for element in found))


@handles(data.State)
async def state(request: data.State, call: Call) -> data.PageState:
    tab, tabs = await call.tab(), call.daemon.tabs
    facts = await tab.part(Frames).main.call("pageState")
    await tabs.refresh(tab.browser)
    mine = [tabs.info(one, call.agent) for one in tabs.all.values() if one is tab or one.owner == call.agent]
    return data.PageState(tab=tab.id, tabs=mine, **facts)


@handles(data.ConsoleLog)
async def console(request: data.ConsoleLog, call: Call) -> AsyncIterator[data.ConsoleMessage | Note]:
    messages = (await call.tab()).part(Console)
    entries = [
        one for one in messages.log if not request.errors or one.level in ("error", "exception", "assert")
    ]
    if request.clear:
        messages.clear()
    if request.limit and len(entries) > request.limit:
        yield Note(f"the last {request.limit} of {len(entries)}; --limit 0 shows all")
    for entry in entries[-request.limit :]:
        yield entry


@handles(data.DialogLog)
async def dialogs(request: data.DialogLog, call: Call) -> AsyncIterator[Dialog]:
    tab = call.daemon.tabs.meant_by(call.caller)
    call.gate.look(tab)
    # Using the tab would dismiss the dialog that the user has before them.
    if not tab.part(Dialogs).open:
        await call.tab()
    for dialog in tab.part(Dialogs).log:
        yield dialog


async def _storage(call: Call, session: bool, *operation: str) -> Any:
    return await (await call.tab()).part(Frames).main.call("accessStorage", session, *operation)


@handles(data.StorageList)
async def storage_list(request: data.StorageList, call: Call) -> AsyncIterator[data.StorageEntry]:
    for key, value in sorted(await _storage(call, request.session, "list")):
        yield data.StorageEntry(key=key, value=value)


@handles(data.StorageGet)
async def storage_get(request: data.StorageGet, call: Call) -> Value:
    value = await _storage(call, request.session, "get", request.key)
    if value is None:
        hint = "see the keys: seedb storage list" + " --session" * request.session
        raise Error(Code.NOT_FOUND, f"nothing is stored under {request.key!r}", hint)
    return Value(value=value)


@handles(data.StorageSet)
async def storage_set(request: data.StorageSet, call: Call) -> Done:
    await _storage(call, request.session, "set", request.key, request.value)
    return Done(message=f"stored {request.key}")


@handles(data.StorageClear)
async def storage_clear(request: data.StorageClear, call: Call) -> Done:
    return Done(message=f"removed {await _storage(call, request.session, 'clear')} keys")
