"""`net log`, `show`, `wait`, `clear` and `har`."""

import asyncio
import contextlib
import re
from collections import Counter
from collections.abc import AsyncIterator
from typing import Any

from msgspec.structs import replace

from seedb.common import files
from seedb.common.errors import Code, Error
from seedb.common.quoting import cut
from seedb.protocol.actions import Action
from seedb.protocol.base import Done, Note
from seedb.protocol.network import (
    HarSaved,
    LoggedRequest,
    NetClear,
    NetHar,
    NetLog,
    NetShow,
    NetWait,
    RequestDetails,
)
from seedb.protocol.snapshot import Eval, Value
from seedb.web import har_writer
from seedb.web.json_text import NOT_JSON, parse_json
from seedb.web.redact import Redactor
from seedb.web.traffic import Entry
from seedb.web.url_patterns import url_matches
from seedb_daemon.core.call import Call, Proceed, handles
from seedb_daemon.guard.known_secrets import KnownSecrets
from seedb_daemon.network import render
from seedb_daemon.network.log import Log
from seedb_daemon.network.noise import is_noise
from seedb_daemon.tabs.tab import Part, Tab

_KEPT_REPEATS = 3
# Chrome never finishes some responses that the page does not read.
_BODY_SECONDS = 5


class _Waits(Part):
    """Which responses `net wait` may still give."""

    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self.after = 0
        self.given: set[int] = set()


async def mark_request_log(call: Call, proceed: Proceed) -> Any:
    if isinstance(call.request, Action | Eval):
        with contextlib.suppress(Error):
            tab = call.daemon.tabs.meant_by(call.caller)
            waits = tab.part(_Waits)
            waits.after, waits.given = tab.part(Log).last, set()
    return await proceed()


@handles(NetLog)
async def list_requests(request: NetLog, call: Call) -> AsyncIterator[LoggedRequest | Note]:
    tab = await call.tab()
    log = tab.part(Log)
    chosen = [entry for entry in log.entries.values() if url_matches(request.filter or "", entry.url)]
    if request.grep:
        chosen = await asyncio.to_thread(lambda: [one for one in chosen if one.holds(request.grep or "")])
    shown = [entry for entry in chosen if request.all or not is_noise(entry)]
    if request.filter or request.grep:
        shown = shown or chosen
    hidden, wanted = len(chosen) - len(shown), len(shown)
    if 0 < request.limit < len(shown):
        shown = _without_repeats(shown, len(shown) - request.limit)[-request.limit :]
    for one in await asyncio.to_thread(_lines, shown, tab.target.url, _redactor(call)):
        yield one
    notes = [f"{wanted - len(shown)} earlier or repeated: --limit 0"] * (wanted > len(shown))
    notes += [f"{hidden} static or analytics: --all"] * bool(hidden)
    if notes:
        yield Note("not shown: " + "; ".join(notes))
    elif not log.last:
        yield Note(f"no request since seedb began to watch {tab.id}; to see the page's own: seedb reload")
    elif not shown:
        yield Note("no request matches" if log.entries else "the log is empty")


def _redactor(call: Call) -> Redactor:
    return call.daemon.service(KnownSecrets).redactor()


def _lines(entries: list[Entry], page: str, secrets: Redactor) -> list[LoggedRequest]:
    for entry in entries:
        secrets.learn(replace(entry, body=None, messages=[]))
    return [render.line(replace(entry, url=secrets.mask_url(entry.url)), page) for entry in entries]


def _without_repeats(entries: list[Entry], surplus: int) -> list[Entry]:
    """Drop the early rounds of polling requests, which would otherwise fill the list."""
    forms = [re.sub(r"\d+", "", f"{one.method} {one.url} {render.operation(one)}") for one in entries]
    left = Counter(forms)
    kept = []
    for entry, form in zip(entries, forms, strict=True):
        if surplus and left[form] > _KEPT_REPEATS:
            surplus -= 1
        else:
            kept.append(entry)
        left[form] -= 1
    return kept


@handles(NetShow)
async def show(request: NetShow, call: Call) -> RequestDetails | Value:
    log = (await call.tab()).part(Log)
    entry = log.get(request.id)
    if request.header:
        headers = entry.request_headers | entry.response_headers
        if request.header.lower() not in headers:
            hint = f"its headers are {', '.join(headers)}"
            raise Error(Code.BAD_VALUE, f"{entry.id} has no header {request.header!r}", hint)
        return Value(value=headers[request.header.lower()])
    return await asyncio.to_thread(_shown, await log.with_body(entry), request, _redactor(call))


def _shown(entry: Entry, request: NetShow, secrets: Redactor) -> RequestDetails | Value:
    if request.path and not isinstance(found := render.part(entry, request.path), dict | list):
        return Value(value=found)
    entry = secrets.clean(entry)
    if not request.body:
        return render.in_full(entry, path=request.path, budget=request.budget, headers=request.headers)
    if entry.body is None or entry.binary:
        message = f"the body of {entry.id} is {'binary' if entry.binary else 'not kept'}"
        raise Error(Code.BAD_VALUE, message, "get it with `seedb fetch` or `seedb download`")
    data = render.part(entry, request.path) if request.path else parse_json(entry.body)
    return Value(value=entry.body if data is NOT_JSON else data)


@handles(NetWait)
async def wait(request: NetWait, call: Call) -> RequestDetails:
    tab = await call.tab()
    log, waits = tab.part(Log), tab.part(_Waits)
    after = waits.after

    def matching() -> list[Entry]:
        entries = (one for one in log.entries.values() if one.kind != "preflight")
        return [one for one in entries if url_matches(request.pattern, one.url)]

    def find() -> Entry | None:
        fresh = (one for one in matching() if one.number > after and one.number not in waits.given)
        # A request that began before the last action, and was still open, counts too.
        return next((one for one in (*still_open, *fresh) if one.status or one.ended), None)

    earlier = [one for one in matching() if one.number <= after or one.number in waits.given]
    still_open = [one for one in earlier if not (one.status or one.ended)]
    hint = (
        f"{earlier[-1].id} came before: seedb net show {earlier[-1].id}" if earlier else "see `seedb net log`"
    )
    message = f"no response to {cut(request.pattern, 200)} came within {call.timeout or 0:g} s"
    call.if_late = Error(Code.TIMEOUT, message, hint)
    while not (entry := find()):
        await tab.until(find)
    waits.given.add(entry.number)
    await tab.until(lambda: entry.ended or entry.streams, min(_BODY_SECONDS, call.remaining * 0.8))
    whole = await log.with_body(entry)
    secrets = _redactor(call)
    return await asyncio.to_thread(lambda: render.in_full(secrets.clean(whole), budget=request.budget))


@handles(NetClear)
async def clear(request: NetClear, call: Call) -> Done:
    log = (await call.tab()).part(Log)
    count = len(log.entries)
    log.clear()
    return Done(message=f"cleared {count} request{'s' * (count != 1)}")


@handles(NetHar)
async def save_har(request: NetHar, call: Call) -> HarSaved:
    log = (await call.tab()).part(Log)
    path = call.caller.path(request.file)
    if path.is_dir():
        raise Error(Code.BAD_VALUE, f"{path} is a folder", "name a file, such as page.har")
    entries = [await log.with_body(entry) for entry in list(log.entries.values())]
    secrets = _redactor(call)
    await asyncio.to_thread(lambda: files.write_whole(path, har_writer.encode(secrets.clean_all(entries))))
    return HarSaved(path=str(path), entries=len(entries))
