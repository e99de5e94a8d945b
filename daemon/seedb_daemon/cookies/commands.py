"""The `cookies` commands."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Iterable, Iterator
from typing import Any

import msgspec

from seedb.common import files, limits
from seedb.common.errors import Code, Error
from seedb.protocol.base import Done
from seedb.protocol.cookies import (
    Cookie,
    CookieChange,
    CookieFile,
    CookiesClear,
    CookiesExport,
    CookiesImport,
    CookiesList,
    CookiesSet,
    CookiesWatch,
)
from seedb.web.urls import to_url
from seedb_daemon.cookies import formats, local_storage
from seedb_daemon.cookies.jar import Jar, Key, key_of, opened
from seedb_daemon.core.call import Call, handles
from seedb_daemon.guard.gate import Gate
from seedb_daemon.guard.rules import sites_of
from seedb_daemon.guard.vault import VaultAccess
from seedb_daemon.util.hosts import canonical, host_of, is_within

# CDP has no event for a cookie's change.
_WATCH_SECONDS = 0.2
_NAME_A_SITE = "name a site, such as example.com"


class Scope:
    """The site that a command covers, with its subdomains and the domain cookies that reach it; or all."""

    def __init__(self, url: str | None, everything: bool, call: Call) -> None:
        if url and everything:
            raise Error(Code.USAGE, "a site and --all cannot both be meant", "leave one out")
        self.url = "" if everything else to_url(url, call.caller.cwd) if url else _current_url(call)
        self.host = host_of(self.url)
        self._policy = Gate.of(call).policy
        call.progress.url = self.url or None
        Gate.of(call).refuse_denied(sites_of(self.url))
        if not everything and not self.host:
            raise Error(Code.BAD_VALUE, f"{self.url[:100]} is on no site, so it has no cookies", _NAME_A_SITE)

    def __str__(self) -> str:
        return self.host or "every site"

    def covers(self, domain: str) -> bool:
        host = canonical(domain)
        reaches = domain.startswith(".") and is_within(self.host, host)
        return not self.host or reaches or is_within(host, self.host)

    async def cookies(self, jar: Jar) -> dict[Key, Cookie]:
        return {key: cookie for key, cookie in (await jar.read()).items() if self.shows(cookie.domain)}

    def shows(self, domain: str) -> bool:
        policy = self._policy
        return self.covers(domain) and policy.strictest(policy.reached_by_cookie(domain)).rule != "deny"


@handles(CookiesList)
async def list_cookies(request: CookiesList, call: Call) -> AsyncIterator[Cookie]:
    scope = Scope(request.url, request.all, call)
    async with opened(call) as jar:
        cookies = await scope.cookies(jar)
    for cookie in cookies.values():
        yield cookie


@handles(CookiesSet)
async def set_cookie(request: CookiesSet, call: Call) -> Done:
    domain = f".{request.domain.lstrip('.')}" if request.domain else Scope(request.url, False, call).host
    given: dict[str, Any] = {
        name: getattr(request, name) for name in Cookie.__struct_fields__ if hasattr(request, name)
    }
    given.update(domain=domain, expires=request.expires or None)
    try:
        if request.same_site == "None" and not request.secure:
            raise ValueError("--same-site None needs --secure")
        if request.expires and request.expires <= time.time():
            raise ValueError("--expires is in the past, counted in seconds since 1970")
        cookie = formats.checked(Cookie(**given))
    except ValueError as fault:
        raise Error(
            Code.BAD_VALUE, f"cannot set the cookie: {fault}", "see: seedb help cookies set"
        ) from fault
    await _permit([cookie], call)
    async with opened(call) as jar:
        if await jar.write([cookie]):
            raise Error(
                Code.BAD_VALUE, f"Chrome did not keep {_names([cookie])}", "check its domain and flags"
            )
    return Done(message=f"set {_names([cookie])}")


@handles(CookiesClear)
async def clear(request: CookiesClear, call: Call) -> Done:
    scope = Scope(request.url, request.all, call)
    async with opened(call) as jar:
        doomed = {
            key: it for key, it in (await scope.cookies(jar)).items() if request.name in (None, it.name)
        }
        await _permit(list(doomed.values()), call, sites_of(scope.url))
        await jar.remove(doomed.values())
        if left := [cookie for key, cookie in (await jar.read()).items() if key in doomed]:
            call.note(f"still there, or set again by an open page: {_names(left)}")
    return Done(message=f"removed {_count(len(doomed) - len(left))} of {scope}")


@handles(CookiesImport)
async def import_cookies(request: CookiesImport, call: Call) -> CookieFile:
    scope = Scope(request.url, request.all or not request.url, call)
    source = "stdin" if request.file == "-" else str(call.caller.path(request.file))
    contents = await asyncio.to_thread(formats.parse, await _read(request.file, call), source)
    covered = {key_of(cookie): cookie for cookie in contents.cookies if scope.covers(cookie.domain)}
    live = [cookie for cookie in covered.values() if not cookie.expires or cookie.expires > time.time()]
    storage = {origin: items for origin, items in contents.storage.items() if scope.covers(host_of(origin))}
    await _permit(live, call, map(host_of, storage))
    async with opened(call) as jar:
        refused = await jar.write(live)
    await local_storage.exchange(storage, call)
    said = [f"imported {_count(len(live) - len(refused))}{_and_storage(storage)}"]
    said += [f"{len(covered) - len(live)} had expired"] * (len(covered) > len(live))
    if refused:
        raise Error(Code.BAD_VALUE, f"{said[0]}, but Chrome did not keep {_names(refused)}", "check those")
    return CookieFile(path=source, format=contents.format, cookies=len(live), message="; ".join(said))


@handles(CookiesExport)
async def export(request: CookiesExport, call: Call) -> CookieFile:
    scope = Scope(request.url, request.all, call)
    path = call.caller.path(request.file)
    if request.file == "-" or not path.parent.is_dir() or (path.exists() and not path.is_file()):
        hint = "name a file in a folder that exists; `seedb cookies list` prints them"
        raise Error(Code.BAD_VALUE, f"cannot save cookies as {request.file}", hint)
    kind = request.format or ("playwright" if path.suffix.lower() == ".json" else "netscape")
    async with opened(call) as jar:
        cookies = list((await scope.cookies(jar)).values())
    storage = await local_storage.exchange(await _origins(scope, call), call) if kind == "playwright" else {}
    content = formats.render(formats.CookieFileContents(kind, cookies, storage))
    if (masked := call.daemon.service(VaultAccess).mask.apply(content)) != content:
        call.note("a cookie or stored value holds a secret of the vault, which is masked in the file")
    await asyncio.to_thread(files.write_whole, path, masked)
    message = f"saved {_count(len(cookies))} of {scope}{_and_storage(storage)} to {path}"
    return CookieFile(path=str(path), format=kind, cookies=len(cookies), message=message)


@handles(CookiesWatch)
async def watch(request: CookiesWatch, call: Call) -> AsyncIterator[CookieChange]:
    scope = Scope(request.url, request.all, call)
    seen = 0
    async with opened(call) as jar:
        before = await scope.cookies(jar)
        call.note(f"watching the cookies of {scope}")
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            now = await scope.cookies(jar)
            for change in _changes(before, now):
                yield change
                if (seen := seen + 1) == request.limit:
                    return
            before = now


def _changes(before: dict[Key, Cookie], now: dict[Key, Cookie]) -> Iterator[CookieChange]:
    for key, cookie in (before | now).items():
        if before.get(key) != now.get(key):
            change: Any = "added" if key not in before else "changed" if key in now else "removed"
            yield CookieChange(change=change, **msgspec.structs.asdict(cookie))


async def _permit(cookies: list[Cookie], call: Call, more: Iterable[str] = ()) -> None:
    """Ask the policy for permission to change these cookies, and to act on the sites in `more`."""
    domains = dict.fromkeys(cookie.domain for cookie in cookies)
    sites = [site for domain in domains for site in Gate.of(call).policy.reached_by_cookie(domain)]
    await Gate.of(call).permit([*sites, *more], [_names(cookies)])


def _current_url(call: Call) -> str:
    try:
        return call.daemon.tabs.meant_by(call.caller).target.url
    except Error as error:
        raise Error(error.code, error.message, f"{_NAME_A_SITE}, or open one") from error


async def _origins(scope: Scope, call: Call) -> formats.Storage:
    """The origins whose localStorage is exported: those in view, since Chrome cannot list them all."""
    browser = await call.browser()
    urls = [scope.url, *(tab.target.url for tab in call.daemon.tabs.all.values() if tab.browser is browser)]
    origins = [re.match(r"https?://[^/?#@]+(?=[/?#]|$)", url) for url in urls]
    return {origin[0]: {} for origin in origins if origin and scope.shows(host_of(origin[0]))}


async def _read(name: str, call: Call) -> bytes:
    data = bytearray()
    if name == "-":
        while len(data) <= limits.COOKIE_FILE_BYTES and (piece := await call.read()):
            data += piece
    elif (path := call.caller.path(name)).is_file():
        with path.open("rb") as file:
            data += await asyncio.to_thread(file.read, limits.COOKIE_FILE_BYTES + 1)
    else:
        raise Error(Code.BAD_VALUE, f"there is no file {path}", "check the path, or give - to read a pipe")
    if len(data) > limits.COOKIE_FILE_BYTES:
        raise Error(
            Code.TOO_LARGE, f"{name} is over {limits.COOKIE_FILE_BYTES // limits.MIB} MiB", "split it"
        )
    return bytes(data)


def _count(number: int) -> str:
    return f"{number} cookie{'s' * (number != 1)}"


def _names(cookies: list[Cookie]) -> str:
    more = f" and {len(cookies) - 5} more" if len(cookies) > 5 else ""
    return ", ".join(f"{cookie.name} for {cookie.domain}" for cookie in cookies[:5]) + more


def _and_storage(storage: formats.Storage) -> str:
    return f" and the localStorage of {', '.join(storage)}" if storage else ""
